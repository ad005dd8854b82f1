"""Amounts of money, as features and beside names."""

import pytest

import charlm
from charlm.io.labelled import LabelledReader


def prices(tmp_path, cells, **options):
    rows = [f'"{cell}",{label}' for cell, label in zip(cells, "aba")]
    path = tmp_path / "prices.csv"
    path.write_text("\n".join(["price,label", *rows]), encoding="utf-8")
    return LabelledReader(**options).read(str(path)).inputs.price.tolist()


@pytest.mark.parametrize(
    "cells",
    [
        ["$1,200", "$-3", "$7"],
        ["¥1,200", "-¥3", "¥7"],
        ["€ 1.200,00", "€ -3,00", "€ 7,00"],
        ["1\u202f200\u202f€", "−3\u202f€", "7\u202f€"],
        ["€1.200", "-€3,00", "€7"],
    ],
)
def test_amounts_are_read_as_their_countries_write_them(tmp_path, cells):
    assert prices(tmp_path, cells) == [1200, -3, 7]


def test_euros_with_three_digits_after_the_point_get_a_question(tmp_path):
    cells = ["1.200 €", "300 €", "7 €"]
    with pytest.raises(ValueError, match="a decimal mark or a thousands mark"):
        prices(tmp_path, cells)
    assert prices(tmp_path, cells, decimal=",") == [1200, 300, 7]


def test_a_percentage_is_no_amount(tmp_path):
    with pytest.raises(ValueError, match="row 3 has '50%'"):
        prices(tmp_path, ["$0.50", "50%", "$1"])


@pytest.mark.parametrize("header", ["", "name,total\n", "name,price\n"])
def test_prices_are_counts_only_if_named(tmp_path, header):
    (path := tmp_path / "menu.csv").write_text(f"{header}Latte,$4.50\nTea,$2.25\n")
    assert charlm.read_weighted(path) == (["Latte", "Tea"], None)
    assert charlm.read_weighted(path, weights=2).weights.tolist() == [4.5, 2.25]
