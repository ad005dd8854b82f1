"""What is particular to the log-linear language model.

The promises that all models share are in test_language_models.py.
"""

import itertools
import sys

import numpy as np
import pytest
import released
from threadpoolctl import ThreadpoolController

import charlm
from charlm import LogLinearLM, NGram, Template
from charlm.lm.loglinear import (
    context_counts,
    context_keys,
    contributions,
    fitting,
    hidden,
    learning,
    predicting,
    reading,
    recent,
    training,
)
from charlm.lm.loglinear.followers import gather_followers
from charlm.lm.loglinear.tables import look_up
from charlm.lm.loglinear.templates import default_templates
from charlm.text.corpus import prepare


@pytest.mark.parametrize("locale", ["de_DE", "ru_RU", "el_GR", "ja_JP", "th_TH"])
def test_no_worse_than_any_kneser_ney_order_in_any_script(locale):
    names = charlm.datasets.load("first-names", locale)
    names = names + charlm.datasets.load("last-names", locale)
    share = min(300 / len(names), 1)
    names, _ = charlm.split(names, (share, 1 - share))
    models = [LogLinearLM(), *map(NGram, range(1, 8))]
    table = charlm.cross_validate(models, names, folds=3)
    assert table.loss.idxmin() == 0


@pytest.fixture(scope="module")
def text():
    rng = np.random.default_rng(0)
    names = charlm.datasets.load("first-names")[:30]
    return "".join(
        name.lower() + rng.choice([" ", " ", ", ", ".\n"])
        for name in rng.choice(names, 300)
    )


@pytest.fixture(scope="module")
def prose_model(text):
    return LogLinearLM().fit([text])


EVERY_PART = [
    "s2",
    "f3",
    "v1",
    "k2",
    "a2",
    "b3",
    "position",
    "first",
    "w0",
    "w9",
    "column",
    "line",
    "m2",
]
EVERY_TEMPLATE = [
    *(Template(part, part) for part in EVERY_PART),
    *(Template(f"recent {part}", f"recent {part}") for part in EVERY_PART),
    Template("function", lambda text: text.count("a") % 3),
]


@pytest.mark.parametrize(
    "templates", [None, default_templates(hidden=True), EVERY_TEMPLATE]
)
def test_no_position_depends_on_anything_after_it(text, templates):
    model, passage = LogLinearLM(templates, hidden=8).fit([text]), text[:120]
    stepwise = [
        model.next_probs(passage[:i])[symbol]
        for i, symbol in enumerate([*passage, charlm.END])
    ]
    assert np.allclose(model.explain(passage).probability, stepwise, rtol=1e-9)
    for ending in (passage, text[700:900]):
        probs = model.explain(passage + ending).probability
        assert np.allclose(probs[:120], stepwise[:120], rtol=1e-9)
    among_others = model.log_prob([text[:500], passage, passage])[2]
    assert np.isclose(among_others, model.log_prob(passage), rtol=1e-9)


def test_a_word_that_training_never_had_is_learned_from_the_text(names):
    rng = np.random.default_rng(0)
    casts = rng.permutation(names)[:90].reshape(30, 3)
    play = ", ".join(name for cast in casts for name in rng.choice(cast, 15)).lower()
    surprise = LogLinearLM().fit([play]).explain("ramobel, " * 5).surprise.to_numpy()
    assert surprise[36:43].sum() < surprise[:7].sum() / 2


def test_recent_counts_are_decayed_counts_of_the_text_so_far(text):
    model = LogLinearLM([Template("again", "recent s1")]).fit([text])
    tables, stream = model.trained.tables, model.alphabet.encode([text])
    for position in (0, 1, 40, 2000):
        came = [
            stream[i] for i in range(1, position) if text[i - 1] == text[position - 1]
        ]
        expected = np.zeros(len(model.alphabet))
        for age, symbol in enumerate(came[::-1][:32]):
            expected[symbol] += 0.95**age
        lookup = look_up(tables, tables.history(stream, np.array([position])))
        found = gather_followers(tables.contexts, lookup.found, len(expected))
        assert np.allclose(
            np.bincount(found.symbol, found.counts, len(expected)), expected
        )


@pytest.mark.parametrize("templates", [None, EVERY_TEMPLATE, EVERY_TEMPLATE[:12]])
def test_reading_on_agrees_with_reading_everything(monkeypatch, text, templates):
    for module in (reading, recent):
        monkeypatch.setattr(module, "REACH", 700)
    model = LogLinearLM(templates, hidden=8).fit([text])
    awkward = text[:600] + "a" * 450 + " " * 450 + text[:600].replace("\n", " ")
    ids = model.alphabet.encode([awkward])
    walk = model.walk(ids[:0])
    for length in [*range(0, len(awkward), 37), 900, 900, 901]:
        so_far = ids[None, :length]
        assert np.allclose(walk.log_probs(so_far), model.next_log_probs(so_far))


def test_continuing_a_text_does_not_read_it_all_again(monkeypatch, prose_model, text):
    lengths = []

    def watched(tables, history, visits):
        lengths.append(len(history.stream))
        return look_up(tables, history, visits)

    monkeypatch.setattr(reading, "look_up", watched)
    prose_model.continue_text(text, 50, seed=0)
    assert len(lengths) == 50 and max(lengths[1:]) < 200


def windows(model, text, n, length):
    """The ids of `n` different pieces of `text`, (n, length)."""
    ids = model.alphabet.encode([text])
    return np.stack([ids[start : start + length] for start in range(0, 50 * n, 50)])


@pytest.mark.parametrize(
    "templates", [None, EVERY_TEMPLATE, EVERY_TEMPLATE[:12], EVERY_TEMPLATE[13:25]]
)
def test_reading_on_follows_strings_that_end_move_and_branch(
    monkeypatch, text, templates
):
    for module in (reading, recent):
        monkeypatch.setattr(module, "REACH", 150)
    model = LogLinearLM(templates, hidden=8).fit([text])
    rng = np.random.default_rng(0)
    endings = windows(model, text, 10, 20)
    contexts = windows(model, text, 6, 95)
    walk = model.walk(contexts[0, :0])
    for step in range(60):
        assert np.allclose(walk.log_probs(contexts), model.next_log_probs(contexts))
        n_strings, n_new = rng.integers(1, 9), rng.choice([0, 1, 1, 20])
        added = rng.choice(endings, n_strings)[:, :n_new]
        contexts = np.hstack([rng.choice(contexts, n_strings), added])
        if step == 30:  # one string that goes on from none
            contexts[0] = contexts[0, ::-1]


@pytest.fixture(scope="module")
def long_strings_model(text):
    return LogLinearLM().fit(
        [text[start : start + 300] for start in range(0, 1800, 90)]
    )


def read_everything(reader, contexts):
    return predicting.next_log_probs(reader.trained, contexts)


def test_long_draws_are_those_of_reading_everything(monkeypatch, long_strings_model):
    drawn = long_strings_model.sample(20, seed=0)
    assert sum(len(string) > reading.LONGEST_TAIL for string in drawn) > 1
    monkeypatch.setattr(reading.Reader, "__call__", read_everything)
    assert long_strings_model.sample(20, seed=0) == drawn


@pytest.mark.parametrize("n_strings", [1, 5])
def test_a_step_reads_no_more_of_longer_strings(
    monkeypatch, prose_model, text, n_strings
):
    histories = []
    hashes_of = context_keys.context_hashes

    def watched(history, *others):
        histories.append(history)
        return hashes_of(history, *others)

    contexts = windows(prose_model, text, n_strings, 1000)
    walk = prose_model.walk(contexts[0, :0])
    walk.log_probs(contexts[:, :800])
    monkeypatch.setattr(context_keys, "context_hashes", watched)
    monkeypatch.delattr(reading.Bookmark, "copy")  # no string branches
    for length in range(801, 1000):
        contexts = np.roll(contexts, 1, axis=0)
        walk.log_probs(contexts[:, :length])
    most_positions = max(len(history.positions) for history in histories)
    most_symbols = max(len(history.stream) for history in histories)
    assert most_positions == 2 * n_strings  # the new symbol's, and the end
    assert most_symbols < 2 * reading.LONGEST_TAIL * n_strings


def test_one_long_word_is_seldom_abridged(monkeypatch, prose_model):
    lengths = []
    abridged = reading.abridged

    def watched(tables, tail):
        lengths.append(len(tail))
        return abridged(tables, tail)

    monkeypatch.setattr(reading, "abridged", watched)
    ids = prose_model.alphabet.encode(["a" * 1000])
    walk = prose_model.walk(ids[:0])
    for length in range(110, 1000, 10):
        walk.log_probs(ids[None, :length])
    assert lengths == [210, 430, 870]


def test_hashing_in_blocks_changes_nothing(monkeypatch, prose_model, text):
    monkeypatch.setattr(context_keys, "MOST_REMEMBERED", 1000)
    assert LogLinearLM().fit([text]).loss([text]) == prose_model.loss([text])


def test_a_long_list_gets_a_layer_that_helps(names):
    assert LogLinearLM().fit(names).hidden == 0
    locales = ["de_DE", "es_ES", "nl_NL", "pl_PL", "fi_FI", "it_IT"]
    surnames = {n for each in locales for n in charlm.datasets.load("last-names", each)}
    seen, unseen = charlm.split(sorted(surnames), (0.8, 0.2), seed=0)
    layered, plain = LogLinearLM().fit(seen), LogLinearLM(hidden=0).fit(seen)
    assert (layered.hidden, plain.hidden) == (64, 0)
    assert layered.loss(unseen) < plain.loss(unseen)


def test_contributions_add_up_with_a_layer(prose_model, text):
    table = prose_model.contributions(text[:30])
    assert table.columns[-2:].tolist() == ["n-gram", "hidden layer"]
    for i, symbol in enumerate(text[:30]):
        probs = prose_model.next_probs(text[:i])
        expected = sum(p * np.log(p) for p in probs.values())
        assert np.isclose(table.iloc[i].sum(), np.log(probs[symbol]) - expected)


def test_a_layer_and_large_counts_are_saved(tmp_path, prose_model, text):
    for model in (
        prose_model,
        LogLinearLM(hidden=3).fit(["ab", "b", "c"], [1, 700.5, 2]),
    ):
        model.save(tmp_path / "model")
        loaded = charlm.load(tmp_path / "model")
        assert loaded.requested == model.requested
        assert loaded.log_prob(text[:300] + "b") == model.log_prob(text[:300] + "b")


def test_a_file_of_format_1_has_no_layer_and_can_be_saved_again(tmp_path):
    model = charlm.load(released.FOLDER / "log-linear-lm.1.charlm")
    assert model.hidden == model.requested.hidden == 0
    model.save(tmp_path / "model")
    assert charlm.load(tmp_path / "model").log_prob("anna") == model.log_prob("anna")


@pytest.mark.parametrize("units", [-1, 2.5, True, "64", 10**6])
def test_a_bad_number_of_units(units):
    with pytest.raises(ValueError, match="hidden must be a whole number"):
        LogLinearLM(hidden=units)


def test_a_large_alphabet():
    points = 0x4E00 + np.random.default_rng(0).zipf(1.1, (1500, 3)) % 20_000
    strings = ["".join(map(chr, row)) for row in points]
    seen, unseen = strings[:1400], strings[1400:]
    model = LogLinearLM(default_templates()[:3]).fit(seen)
    assert len(model.alphabet) > 2000
    assert model.loss(unseen) < NGram().fit(seen).loss(unseen)


def test_a_heavier_string_is_likelier(names):
    weights = np.where(np.array(names) == "Ugo", 500, 1)
    weighted, plain = LogLinearLM().fit(names, weights), LogLinearLM().fit(names)
    assert weighted.log_prob("Ugo") > plain.log_prob("Ugo") + 1


def test_a_users_template_is_used_explained_and_saved(tmp_path):
    def total(text):
        return sum(map(int, text)) % 5, len(text)

    rows = np.random.default_rng(0).integers(5, size=(1500, 7))
    strings = ["".join(map(str, [*row, row.sum() % 5])) for row in rows]
    model = LogLinearLM(extra=[Template("checksum", total)]).fit(strings)
    assert model.explain("12341231")["for"][7] == "checksum"
    assert model.next_probs("1234123")["1"] > 0.9
    with pytest.raises(ValueError, match="'checksum' is a Python function"):
        model.save(tmp_path / "model")
    model.save(tmp_path / "model", without_functions=True)
    loaded = charlm.load(tmp_path / "model", {"checksum": total})
    assert loaded.log_prob("1234") == model.log_prob("1234")


@pytest.mark.parametrize("strings", [["a"], ["anna", "anna"], ["", "a"], ["ab" * 600]])
def test_very_little_data(strings):
    assert np.isclose(sum(LogLinearLM().fit(strings).next_probs("a").values()), 1)


def test_bad_templates():
    with pytest.raises(ValueError, match="parts such as"):
        Template("odd", "s0 vowel")
    with pytest.raises(ValueError, match="distinct names"):
        LogLinearLM(extra=[Template("last 1", "s2")]).fit(["anna"])


@pytest.mark.parametrize("name", [3, None, len])
def test_a_templates_name_must_be_a_string(name):
    with pytest.raises(ValueError, match="name is a string"):
        Template(name, "s1")


def test_a_model_is_shown_with_its_settings():
    assert repr(LogLinearLM()) == "LogLinearLM()"
    assert repr(LogLinearLM(hidden=0)) == "LogLinearLM(hidden=0)"
    model = LogLinearLM([Template("skip", "s2", family=2)]).fit(["anna", "ada"])
    assert "1 (2)" in model._repr_html_()


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_an_error_while_counting_wipes_the_bar(capsys, monkeypatch, error):
    def interrupted(history, keys, *arguments):
        if next(calls):
            raise error
        return count_template(history, keys, *arguments)

    calls, count_template = itertools.count(), context_counts._count_template
    monkeypatch.setattr(context_counts, "_count_template", interrupted)
    monkeypatch.setattr("charlm.core.progress.QUIET_SECONDS", 0)
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda stream: True)
    with pytest.raises(error) as kept_traceback:
        LogLinearLM().fit(["anna", "ada"])
    *earlier, last = filter(None, capsys.readouterr().err.split("\r"))
    assert "counting contexts" in earlier[-1] and last.isspace() and kept_traceback.tb


def test_the_command_line(cli, names):
    trained = cli("train", "first-names", "--model", "loglinear", "-o", "model")
    assert trained.status == 0
    generated = cli("generate", "model", "-n", 3, "--seed", 0)
    assert generated.out.split() == LogLinearLM().fit(names).generate(3, seed=0)
    assert "against" in cli("explain", "model", "Marqo").out
    evaluated = cli("evaluate", "first-names", "--model", "loglinear", "--folds", 2)
    assert "LogLinearLM" in evaluated.out
    assert "only an n-gram" in cli("export", "model", "model.arpa").err


def test_a_large_corpus_drops_the_contexts_that_were_seen_once(monkeypatch, names):
    whole = LogLinearLM().fit(names).trained.tables.contexts
    monkeypatch.setattr(fitting, "LARGE_LIST", 100)
    model = LogLinearLM().fit(names)
    table = model.trained.tables.contexts
    assert len(table.count) < len(whole.count)
    assert np.add.reduceat(table.count, table.starts[1:-1]).min() == 2
    assert np.isclose(sum(model.next_probs("ma").values()), 1)


def test_a_loaded_model_is_fitted_again_with_its_settings(tmp_path):
    model = LogLinearLM(extra=[Template("far", "s9")], alphabet="ADadn ", case="keep")
    model.fit(["Anna", "Ada"]).save(tmp_path / "model")
    prose = ["Dan and Anna " * 10]
    loaded = charlm.load(tmp_path / "model").fit(prose)
    assert loaded.templates == [*default_templates(prose=True), Template("far", "s9")]
    assert loaded.log_prob("Dana") == model.fit(prose).log_prob("Dana")


def test_sharing_prefixes_changes_no_score(prose_model, text):
    # Some share more than is compared, and some differ only in their first symbol.
    strings = [text[:n] for n in (0, 1, 31, 32, 33, 80, 80)]
    strings += [first + text[:40] for first in "aeio"]
    alone = [prose_model.explain(string).surprise.sum() for string in strings]
    assert np.allclose(-prose_model.log_prob(strings), alone, rtol=1e-9)
    last = [prose_model.next_probs(string)[charlm.END] for string in strings]
    ends = prose_model.log_prob(strings) - prose_model.log_prob(strings, eos=False)
    assert np.allclose(ends, np.log(last))


def test_small_blocks_change_no_score_and_no_count(monkeypatch, text):
    model = LogLinearLM().fit([text[:2000], text[2000:]])
    stream = model.alphabet.encode([text[:2000]])
    whole = model.leaving_out(stream, None)(stream)
    for module in (context_counts, predicting):
        monkeypatch.setattr(module, "BLOCK_POSITIONS", 700)
    assert np.allclose(model.leaving_out(stream, None)(stream), whole)


@pytest.mark.parametrize("as_prose", [False, True])
def test_folds_of_several_blocks_spend_the_budget(monkeypatch, text, as_prose):
    corpus = prepare([text] if as_prose else text.split())
    tables = LogLinearLM(default_templates()[:2]).fit(corpus.strings).trained.tables
    monkeypatch.setattr(training, "BLOCK_POSITIONS", 100)
    monkeypatch.setattr(training, "MOST_POSITIONS", 555)
    sizes = [len(lesson.symbols) for lesson in training.lessons(tables, corpus, None)]
    assert sum(sizes) == 555 and max(sizes) == 100


def test_a_short_lists_loss_does_not_hang_on_its_last_batch(names):
    seen, unseen = charlm.split(names, (0.7, 0.3), seed=0)
    corpus = prepare(seen)
    model = LogLinearLM().fit(seen)
    tables = model.trained.tables
    folds = list(training.lessons(tables, corpus, None))
    losses = []
    for last in range(4):
        order = folds[last + 1 :] + folds[: last + 1]
        weights = learning.learn(tables, order, len(corpus.stream), n_units=0)
        losses.append(model.adopt(model.trained._replace(weights=weights)).loss(unseen))
    assert np.ptp(losses) < 0.002


def test_products_run_on_one_thread_and_the_limit_is_restored(monkeypatch):
    def blas_threads():
        return [pool["num_threads"] for pool in blas.info()]

    def watched(features, weights):
        # SciPy has a BLAS of its own, which the model does not use.
        seen.append(min(blas_threads(), default=1))
        return hidden.forwards(features, weights)

    blas, seen = ThreadpoolController().select(user_api="blas"), []
    for module in (learning, predicting, contributions):
        monkeypatch.setattr(module, "forwards", watched)
    with blas.limit(limits=2):
        before = blas_threads()
        model = LogLinearLM().fit(["anna", "ada"])
        model.explain("ana")
        model.next_probs("a")
        assert blas_threads() == before
    assert set(seen) == {1}
