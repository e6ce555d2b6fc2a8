import pytest

from persv.errors import PersvError
from persv.formats import tables
from persv.formats.tables import read_table, write_table

COLUMNS = ["file", "speaker", "text"]


def read(tmp_path, data, optional=()):
    path = tmp_path / "enrol.tsv"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_table(path, COLUMNS, optional)


@pytest.mark.parametrize(
    "data",
    [
        "file\tspeaker\ttext\nin/a.wav\t0042\t04719\n",
        "file,speaker,text\nin/a.wav,0042,04719",
        '\ufeffFile;Speaker;TEXT\r\n"in\\a.wav";"0042";"04719"\r\n;;\r\n',
        "file\tspeaker\ttext\rin/a.wav\t0042\t04719\r",
        'Recordings, March\n\n text , notes, speaker, file,\n\n0 4 7 1 9, "loud, late", 0042 , in/a.wav,,\n',
    ],
)
def test_tables_read_alike_however_they_were_saved(tmp_path, data):
    [row] = read(tmp_path, data, optional=["sex"])
    assert (row.path("file"), row["speaker"], row.digits("text")) == (tmp_path / "in/a.wav", "0042", "04719")
    assert row["sex"] == ""


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "no column called file or speaker or text"),
        ("file\tspeaker\ttxet\n", "no column called text;"),
        ("file,speaker,text,Text\n", "two columns called text"),
        ("file,speaker,text\na.wav,Smith, Ann,123\n", "line 2 has 4 cells"),
        ('file,speaker,text\n"a.wav,ann,123\n', "check its quotes"),
        ("file\tspeaker\ttext\n".encode("utf-16"), "save it again as UTF-8"),
    ],
)
def test_a_broken_table_is_refused_with_the_cause(tmp_path, data, message):
    with pytest.raises(PersvError, match=message):
        read(tmp_path, data)


@pytest.mark.parametrize("text", ["", "4.7E+03", "12a", "²"])
def test_a_bad_cell_is_named_by_its_line(tmp_path, text):
    [row] = read(tmp_path, f"Title\nfile,speaker,text\n\n,ann,{text}\n")
    with pytest.raises(PersvError, match=r"enrol\.tsv line 4: text must be digits"):
        row.digits("text")
    with pytest.raises(PersvError, match="line 4: file must name a file"):
        row.path("file")


def test_a_table_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 1000)
    with pytest.raises(PersvError, match="the limit is 1 KB"):
        read(tmp_path, "file,speaker,text\n" * 100)


def test_what_is_written_reads_back(tmp_path):
    write_table(tmp_path / "out.tsv", COLUMNS, [('a "b"\t.wav', "Zoë", None)])
    [row] = read_table(tmp_path / "out.tsv", COLUMNS)
    assert row.cells == {"file": 'a "b"\t.wav', "speaker": "Zoë", "text": ""}


def test_a_file_is_found_though_a_mac_has_stored_its_accent_apart(tmp_path):
    (tmp_path / "zoe\u0308.wav").touch()
    [row] = read(tmp_path, "file,speaker,text\nzo\u00eb.wav,zoe,1\n")
    assert row.path("file").exists()
