"""Faker's names, the public corpora, and downloading from a loopback server."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pooch
import pytest
from notebooks import missing_corpus

from charlm import datasets
from charlm.io import downloads
from charlm.io.catalogue import CorpusFile

CONTENT = b"anna\nugo"


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The file behind `us-names`, on a loopback server, with an empty cache."""
    file = tmp_path / "served/owner/repo/abc/names.txt"
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    server = HTTPServer(
        ("127.0.0.1", 0),
        partial(SimpleHTTPRequestHandler, directory=tmp_path / "served"),
    )
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    entry = CorpusFile("owner/repo/abc/names.txt", hashlib.sha256(CONTENT).hexdigest())
    monkeypatch.setitem(downloads.FILES, "us-names/names.txt", entry)
    monkeypatch.setattr(downloads, "HOST", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(pooch, "os_cache", lambda project: tmp_path / "cache")
    monkeypatch.setenv("CHARLM_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield file
    server.shutdown()
    server.server_close()


def test_a_corpus_is_downloaded_once(published, tmp_path):
    assert datasets.load("us-names") == ["anna", "ugo"]
    published.unlink()
    assert datasets.load("us-names") == ["anna", "ugo"]
    assert not (tmp_path / "data").exists()


def test_a_changed_download_is_refused_and_not_kept(published, tmp_path):
    published.write_bytes(b"other")
    with pytest.raises(ValueError, match="SHA-256"):
        datasets.load("us-names")
    assert not [path for path in tmp_path.glob("cache/**/*") if path.is_file()]


def test_a_damaged_copy_in_the_cache_is_downloaded_again(published):
    datasets.fetch("us-names/names.txt").write_bytes(b"damaged")
    assert datasets.load("us-names") == ["anna", "ugo"]


def test_the_error_names_the_url_and_where_to_put_the_file(published, tmp_path):
    published.unlink()
    with pytest.raises(ValueError, match="CHARLM_DATA") as caught:
        datasets.load("us-names")
    target = tmp_path / "cache/us-names/names.txt"
    assert f"{downloads.HOST}/owner/repo/abc/names.txt" in str(caught.value)
    assert str(target) in str(caught.value)
    target.write_bytes(CONTENT)
    assert datasets.load("us-names") == ["anna", "ugo"]


def test_charlm_data_comes_first_and_is_checked_but_never_changed(published, tmp_path):
    local = tmp_path / "data/us-names/names.txt"
    local.parent.mkdir(parents=True)
    local.write_bytes(CONTENT)
    assert datasets.fetch("us-names/names.txt") == local
    local.write_bytes(b"edited")
    with pytest.raises(ValueError, match="SHA-256"):
        datasets.load("us-names")
    assert local.read_bytes() == b"edited"


@pytest.mark.filterwarnings("ignore:.*locale is deprecated")
@pytest.mark.parametrize("kind", ["first-names", "last-names"])
def test_every_locale_gives_its_own_names_or_says_that_it_has_none(kind):
    lists = []
    for locale in datasets.locales():
        try:
            lists.append(datasets.load(kind, locale))
        except ValueError as error:
            assert "has no list" in str(error)
    assert len(lists) > 60
    assert all(len(names) > 5 and names == sorted(set(names)) for names in lists)


def test_unknown_names_list_the_choices():
    with pytest.raises(ValueError, match="italian-names"):
        datasets.load("italian")
    with pytest.raises(ValueError, match="it_IT"):
        datasets.load("first-names", "italian")


@pytest.mark.parametrize(
    ("folder", "load", "name", "rows"),
    [
        ("italian-names", datasets.load, "italian-names", 9111),
        ("us-names", datasets.load, "us-names", 32033),
        (
            "tinyshakespeare",
            lambda name: datasets.load(name)[0],
            "tinyshakespeare",
            1115394,
        ),
        ("surnames", datasets.load_table, "surnames", 20050),
        ("sms-spam", datasets.load_table, "sms-spam", 5574),
        ("pp-attachment", datasets.load_table, "pp-attachment", 20801 + 4039 + 3097),
        ("admissions", datasets.load_table, "admissions", 400),
        ("word-lists", datasets.load, "english-towns", 910),
        ("word-lists", datasets.load, "indian-names", 4539),
        ("word-lists", datasets.load, "pokemon-ja", 1025),
    ],
)
def test_the_size_of_each_corpus(folder, load, name, rows, skip_if_missing):
    skip_if_missing(missing_corpus(folder))
    assert len(load(name)) == rows


def test_a_language_with_no_names_of_its_own_suggests_its_regions():
    with pytest.raises(ValueError, match="for es; try .*es_ES"):
        datasets.load("first-names", "es")
