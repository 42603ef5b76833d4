import pytest

from fsdash import InputError
from fsdash.risk.clinical_scores import ITEMS, SCORES

WELL = dict.fromkeys(ITEMS, "no") | {
    "age": 40,
    "pulse": 70,
    "systolic": 120,
    "breaths": 16,
    "temperature": 37,
    "saturation": 98,
    "male": "female",
}


def tally(score, **changes):
    return SCORES[score].tally({ITEMS[key].name: value for key, value in (WELL | changes).items()})


def flags(words):
    return dict.fromkeys(words.split(), "yes")


# Wells, revised Geneva, PESI less the age, and sPESI
@pytest.mark.parametrize(
    ("change", "points"),
    [
        ({}, (0, 0, 0, 0)),
        ({"age": 65}, (0, 0, 0, 0)),
        ({"age": 66}, (0, 1, 0, 0)),
        ({"age": 80}, (0, 1, 0, 0)),
        ({"age": 81}, (0, 1, 0, 1)),
        ({"pulse": 74}, (0, 0, 0, 0)),
        ({"pulse": 75}, (0, 3, 0, 0)),
        ({"pulse": 94}, (0, 3, 0, 0)),
        ({"pulse": 95}, (0, 5, 0, 0)),
        ({"pulse": 100}, (0, 5, 0, 0)),
        ({"pulse": 101}, (1.5, 5, 0, 0)),
        ({"pulse": 109}, (1.5, 5, 0, 0)),
        ({"pulse": 110}, (1.5, 5, 20, 1)),
        ({"systolic": 100, "breaths": 29, "temperature": 36, "saturation": 90}, (0, 0, 0, 0)),
        ({"systolic": 99}, (0, 0, 30, 1)),
        ({"breaths": 30}, (0, 0, 20, 0)),
        ({"temperature": 35.9}, (0, 0, 20, 0)),
        ({"saturation": 89}, (0, 0, 20, 1)),
        ({"male": "male"}, (0, 0, 10, 0)),
        (flags("dvt_signs"), (3, 0, 0, 0)),
        (flags("pe_likeliest"), (3, 0, 0, 0)),
        (flags("immobile"), (1.5, 0, 0, 0)),
        (flags("previous_clot"), (1.5, 3, 0, 0)),
        (flags("haemoptysis"), (1, 2, 0, 0)),
        (flags("treated_cancer"), (1, 0, 0, 0)),
        (flags("active_cancer"), (0, 2, 0, 0)),
        (flags("surgery"), (0, 2, 0, 0)),
        (flags("leg_pain"), (0, 3, 0, 0)),
        (flags("tender_oedema"), (0, 4, 0, 0)),
        (flags("cancer"), (0, 0, 30, 1)),
        (flags("heart_failure"), (0, 0, 10, 1)),
        (flags("lung_disease"), (0, 0, 10, 1)),
        (flags("heart_failure lung_disease"), (0, 0, 20, 1)),
        (flags("confused"), (0, 0, 60, 0)),
    ],
)
def test_each_item_scores_as_published(change, points):
    wells, geneva, pesi, spesi = (tally(score, **change).least for score in SCORES)
    assert (wells, geneva, pesi - (WELL | change)["age"], spesi) == points


@pytest.mark.parametrize(
    ("score", "change", "named"),
    [
        ("wells", flags("immobile"), "PE unlikely (low)"),
        ("wells", flags("haemoptysis treated_cancer"), "PE unlikely (moderate)"),
        ("wells", flags("dvt_signs haemoptysis"), "PE unlikely (moderate)"),
        ("wells", flags("dvt_signs immobile"), "PE likely (moderate)"),
        ("wells", flags("dvt_signs pe_likeliest"), "PE likely (moderate)"),
        ("wells", flags("dvt_signs immobile haemoptysis treated_cancer"), "PE likely (high)"),
        ("geneva", flags("leg_pain"), "Low"),
        ("geneva", flags("tender_oedema"), "Intermediate"),
        ("geneva", flags("tender_oedema leg_pain previous_clot"), "Intermediate"),
        ("geneva", flags("tender_oedema leg_pain surgery haemoptysis"), "High"),
        ("pesi", {"age": 65}, "Class I"),
        ("pesi", {"age": 66}, "Class II"),
        ("pesi", {"age": 85}, "Class II"),
        ("pesi", {"age": 86}, "Class III"),
        ("pesi", {"age": 45, "confused": "yes"}, "Class III"),
        ("pesi", {"age": 46, "confused": "yes"}, "Class IV"),
        ("pesi", {"age": 65, "confused": "yes"}, "Class IV"),
        ("pesi", {"age": 66, "confused": "yes"}, "Class V"),
        ("spesi", {}, "Low risk"),
        ("spesi", flags("cancer"), "High risk"),
    ],
)
def test_classes_change_at_the_published_totals(score, change, named):
    assert tally(score, **change).classes == [named]


def test_a_missing_item_is_never_no():
    assert [SCORES[name].tally({}).most for name in ("wells", "geneva", "spesi")] == [12.5, 22, 6]
    unsure = tally("spesi", saturation=None)
    assert (unsure.least, unsure.most, unsure.classes) == (0, 1, ["Low risk", "High risk"])
    assert unsure.missing == ["Oxygen saturation (%)"]
    assert tally("spesi", saturation=None, cancer="yes").classes == ["High risk"]


def test_fahrenheit_is_refused():
    with pytest.raises(InputError, match="Temperature"):
        tally("pesi", temperature=95)
