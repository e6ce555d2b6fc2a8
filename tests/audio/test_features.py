import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import fft, signal

from persv.audio import RATE
from persv.audio.features import HOP, FrontEnd, MelBank, cepstra, deltas, floored_log, loud_frames, rasta

BANK = MelBank(24, 300, 3400)


@pytest.fixture
def rows():
    return np.random.default_rng(0).normal(3, 1, (60, 24))


def test_spectra_match_scipy():
    samples = np.random.default_rng(0).normal(0.2, 0.1, 4000).astype(np.float32)
    emphasised = signal.lfilter([1, -0.97], 1, samples - samples.mean())
    transform = signal.ShortTimeFFT(signal.windows.hamming(205), HOP, RATE, mfft=256)
    expected = transform.spectrogram(emphasised, p0=0, p1=49, k_offset=HOP // 2).T
    spectrum = FrontEnd().spectrum(samples)
    assert spectrum.shape == (50, 129)
    assert_allclose(spectrum[1:49], expected[1:], rtol=1e-3, atol=1e-6)  # the first sample has none before it


@pytest.mark.parametrize("length", [0, 1, 79, 8000])
def test_silence_of_any_length_gives_finite_cepstra(length):
    found = cepstra(np.log(BANK.energies(FrontEnd().spectrum(np.zeros(length, np.float32)))), 12)
    assert found.shape == (max(length // HOP, 1), 13)
    assert np.isfinite(found).all()


def test_filters_are_triangles_evenly_spaced_in_mels():
    mels = 2595 * np.log10(1 + np.r_[300, 3400, fft.rfftfreq(256, 1 / RATE)] / 700)
    corners = np.linspace(mels[0], mels[1], 26)
    expected = [np.interp(mels[2:], corners[index : index + 3], [0, 1, 0]) for index in range(24)]
    assert_allclose(BANK.energies(np.eye(129)).T, expected, atol=1e-5)


def test_warping_moves_a_tone_as_a_shorter_vocal_tract_would():
    bins = np.eye(129)
    assert_allclose(BANK.energies(bins[[40]], warp=1.1), BANK.energies(bins[[44]]), atol=1e-5)


def test_cepstra_are_a_liftered_cosine_transform(rows):
    expected = fft.dct(rows, norm="ortho")[:, :13] * np.r_[np.sqrt(2), np.ones(12)]  # c0 is scaled as in HTK
    assert_allclose(cepstra(rows, 12), expected, atol=1e-5)
    assert_allclose(cepstra(rows, 12, lifter=22), expected * (1 + 11 * np.sin(np.pi * np.arange(13) / 22)), atol=1e-4)


@pytest.mark.parametrize("window", [1, 2, 3])
@pytest.mark.parametrize("length", [1, 2, 60])
def test_deltas_are_the_slope_of_a_fitted_line(rows, window, length):
    expected = signal.savgol_filter(rows[:length], 2 * window + 1, 1, deriv=1, axis=0, mode="nearest")
    assert_allclose(deltas(rows[:length], window), expected, atol=1e-12)


def test_rasta_matches_the_published_filter_started_from_its_steady_state(rows):
    rows[1] = rows[0]  # the causal filter runs two frames ahead, and must still be steady at frame 0
    numerator, denominator = [0.2, 0.1, 0, -0.1, -0.2], [1, -0.98]
    steady = np.outer(signal.lfilter_zi(numerator, denominator), rows[0])
    expected, _ = signal.lfilter(numerator, denominator, rows, axis=0, zi=steady)
    assert_allclose(rasta(rows, 0.98)[:-2], expected[2:], atol=1e-9)


def test_rasta_removes_a_fixed_colouring_from_the_first_frame_on(rows):
    assert_allclose(rasta(rows + np.arange(24), 0.98), rasta(rows, 0.98), atol=1e-9)


def test_floored_logs_ignore_colouring_and_valleys_and_are_centred_on_speech(rows):
    energies, speech = np.exp(rows), np.arange(60) >= 20
    energies[0], energies[1] = 1e-6, 1e-12
    logs = floored_log(energies, speech, floor_db=30)
    assert_allclose(logs[speech].mean(axis=0), 0, atol=1e-9)
    assert_allclose(logs[0], logs[1], atol=1e-3)
    assert_allclose(floored_log(energies * np.arange(1, 25), speech, 30), logs, atol=1e-9)


def test_loud_frames_are_found_despite_a_long_silence_and_a_click():
    levels = np.repeat([1e-3, 1, 0.1, 1e6], [2000, 30, 10, 2])
    assert np.flatnonzero(loud_frames(np.outer(levels, np.ones(24)))).tolist() == list(range(2000, 2042))
