"""Whole names from the Faker provider."""

import pytest
from faker import Faker

import charlm
from charlm.io.people import GENDERS, gendered_names, listed_names
from charlm.provider import gendered_pool
from charlm.text.strings import nfc

pytestmark = pytest.mark.filterwarnings("ignore:.*locale is deprecated")

LOCALES = [code for code in charlm.datasets.locales() if code != "es"]  # has no names


def whole_names(locale, n=200):
    fake = Faker(locale)
    fake.add_provider(charlm.InventedNames)
    fake.seed_instance(0)
    return [fake.invented_name() for _ in range(n)]


@pytest.mark.parametrize("locale", ["ja_JP", "hu_HU", "ru_RU"])
def test_the_surname_comes_first(locale):
    surnames = {
        name
        for gender in GENDERS
        for name in gendered_pool("last-names", locale, gender)
    }
    assert {name.split(" ")[0] for name in whole_names(locale)} <= surnames
    assert not surnames & set(listed_names("last-names", locale))


@pytest.mark.parametrize("locale", ["zh_CN", "zh_TW", "ko_KR"])
def test_a_real_surname_is_joined_to_an_invented_name(locale):
    surnames = tuple(listed_names("last-names", locale))
    real = set(listed_names("first-names", locale))
    for name in whole_names(locale):
        assert name.startswith(surnames)
        assert " " not in name
        assert name[1:] not in real


@pytest.mark.parametrize(
    ("locale", "surname_at", "womens_ending"),
    [("ru_RU", 0, "а"), ("cs_CZ", 1, ("á", "ů", "í")), ("is_IS", 1, "dóttir")],  # noqa: RUF001
)
def test_both_names_are_a_womans_or_both_a_mans(locale, surname_at, womens_ending):
    first_names = {g: set(gendered_pool("first-names", locale, g)) for g in GENDERS}
    genders = []
    for name in whole_names(locale):
        words = name.split(" ")
        surname = words.pop(surname_at)
        genders.append("female" if surname.endswith(womens_ending) else "male")
        assert " ".join(words) in first_names[genders[-1]], name
    assert 70 < genders.count("female") < 130


def test_icelandic_names_end_in_son_or_daughter():
    assert all(name.endswith(("son", "dóttir")) for name in whole_names("is_IS"))


def test_our_lists_hold_what_faker_gives_each_gender():
    for locale in LOCALES:
        fake = Faker(locale, providers=["faker.providers.person"])
        fake.seed_instance(0)
        for part in ("first", "last"):
            for gender in GENDERS:
                ours = gendered_names(f"{part}-names", locale, gender)
                draw = getattr(fake, f"{part}_name_{gender}")
                drawn = {nfc(draw()).strip() for _ in range(10)}
                assert not ours or drawn <= set(ours), (locale, part, gender)


@pytest.mark.parametrize("locale", ["gu_IN", "ha_NG", "ig_NG", "lt_LT", "vi_VN"])
def test_the_shortest_lists_still_give_varied_names(locale):
    assert len(set(whole_names(locale, 50))) > 35


def test_a_handful_of_surnames_are_used_as_they_are():
    surnames = {name.split(" ")[-1] for name in whole_names("vi_VN")}
    assert surnames == set(listed_names("last-names", "vi_VN"))
