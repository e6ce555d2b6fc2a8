from persv.verdict import Channel
from speech import Speaker


def test_a_lone_voice_in_another_language_faces_a_higher_threshold(shared_speech, engine, voiceprints, attempts):
    def threshold(voiceprint):
        return engine.verify(voiceprint, attempts["theo"][0], Channel.DOOR).threshold

    speaker = Speaker(shared_speech, "arabic-01")
    foreign = engine.enrol([engine.read(speaker.say(digits), digits) for digits in ("01234", "56789") * 2])
    assert (
        threshold(foreign) > max(map(threshold, voiceprints.values())) >= engine.calibration(Channel.DOOR).threshold()
    )
