import numpy as np
import pytest

from persv.engine import Channel, Engine, explain
from persv.engine.recipes import RECIPES


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("system", RECIPES)
def test_every_system_scores_each_word_and_prefers_the_true_speakers(enrolments, attempts, system):
    engine = Engine(system=system)
    voiceprint = engine.enrol(enrolments["jackson"][:4])
    own, other = (explain(engine, voiceprint, attempts[who][0], Channel.DOOR).words for who in ("jackson", "theo"))
    assert [word.digit for word in own] == list(attempts["jackson"][0].prompt)
    assert len({word.score for word in own}) > 1
    assert np.mean([word.score for word in own]) > np.mean([word.score for word in other])
