"""Filters, trends, comparisons, findings and reports, on files whose answers are planted."""

import datetime
import io
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from handmade import scored
from scipy import stats

from kosac_core import KosacError, load_lexicon
from kosac_core.reading import read_table
from kosac_core.scoring.scorer import Scorer
from kosac_core.topics.scored import score_table
from kosac_ui.language import speaking
from kosac_ui.services import topic_edits
from kosac_ui.services.analysed_file import AnalysedFile
from kosac_ui.services.findings import findings
from kosac_ui.services.periods import suitable_period, without_strays
from kosac_ui.services.scored_files import as_table, sample_file
from kosac_ui.services.study import Filters, Study
from kosac_ui.services.topic_figures import by_group, compare, star_costs, trend
from kosac_ui.services.topic_tables import mentions_table, rows_table
from kosac_ui.topic_report import report_html, workbook_bytes

LEXICON = scored({"great": 3, "awful": -3}, language="en")
TOPICS = {"login": ["login"], "price": ["price"], "box": ["box"]}


def study_of(frame, topics=TOPICS, lexicon=LEXICON):
    analysed = AnalysedFile(score_table(Scorer(lexicon), read_table(frame), frame.columns[0]), "lexicon")
    return Study(analysed, analysed.topics(topics), analysed.usual_columns)


def planted(seed=0, *, change=True, size=1200):
    """Login complaints cost two stars and price complaints one. With `change`, login complaints rise in October."""
    random = np.random.default_rng(seed)
    dates = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(365, size=size), "D")
    login = random.random(size) < np.where(change & (dates.month >= 10), 0.4, 0.08)
    price, box = random.random(size) < 0.3, random.random(size) < 0.3
    said = np.where(login, "The login is awful. ", "").astype(object) + np.where(price, "The price is awful. ", "")
    columns = {"review": said + np.where(box, "The box is great.", "I bought it."), "date": dates.strftime("%Y-%m-%d")}
    columns |= {"stars": 5 - 2 * login - price - (random.random(size) < 0.3), "shop": random.choice(list("abc"), size)}
    return pd.DataFrame(columns), pd.DataFrame({"login": login, "price": price, "box": box, "month": dates.month})


FRAME, TRUTH = planted()


@pytest.fixture(scope="module")
def study():
    return study_of(FRAME)


def test_shares_count_mixed_texts_apart(study):
    complains = TRUTH["login"] | TRUTH["price"]
    kinds = {"POS": ~complains & TRUTH["box"], "NEG": complains & ~TRUTH["box"], "mixed": complains & TRUTH["box"]}
    kinds["none"] = ~complains & ~TRUTH["box"]
    assert study.select(Filters()).shares == {name: rows.sum() for name, rows in kinds.items()}


def test_one_star_login_complaints_from_december(study):
    days = {"since": datetime.date(2025, 12, 1), "until": datetime.date(2025, 12, 31)}
    chosen = study.select(Filters(topic="login", verdict="NEG", stars=(1.0,), **days))
    expected = FRAME.index[TRUTH["login"] & (FRAME["stars"] == 1) & (TRUTH["month"] == 12)].tolist()
    assert expected and rows_table(chosen, typed=True).index.tolist() == expected
    assert (mentions_table(chosen, typed=True)["row"] - 1).tolist() == expected
    searched = study.select(Filters(words="BOXES", groups=("a",)))
    assert searched.rows.tolist() == (TRUTH["box"] & (FRAME["shop"] == "a")).tolist()


def test_a_complaint_costs_what_least_squares_says(study):
    design = np.column_stack([TRUTH["login"], TRUTH["price"], np.ones(len(TRUTH))])
    expected = -np.linalg.lstsq(design, FRAME["stars"].to_numpy(float))[0][:2]
    assert expected == pytest.approx([2, 1], abs=0.1)
    for filters in (Filters(), Filters(topic="login", verdict="NEG")):
        assert star_costs(study.select(filters))["cost"].to_dict() == pytest.approx(
            dict(zip(TOPICS, expected, strict=False))
        )


def test_a_trend_counts_texts_and_gives_a_thin_period_no_share():
    extra = pd.DataFrame(
        {"review": "The login is awful.", "date": ["1970-01-01", "2026-02-10", ""], "stars": 1, "shop": "a"}
    )
    study = study_of(pd.concat([FRAME, extra], ignore_index=True))
    course = trend(study.select(Filters(topic="login")), suitable_period(study.dates), "NEG")
    assert course["texts"].tolist() == [*TRUTH.groupby("month").size(), 0, 1]
    assert course["share"][:12].tolist() == pytest.approx(TRUTH.groupby("month")["login"].mean().tolist())
    assert course["share"][12:].isna().all()
    interval = stats.binomtest(course["count"][0], course["texts"][0]).proportion_ci(method="wilson")
    assert course.loc[0, ["low", "high"]].tolist() == pytest.approx(list(interval))
    assert [str(note)[:20] for note in study.date_notes()] == ["1 row has no date.", "1 row is dated far f"]


def test_stray_dates_go_and_a_long_thin_history_stays():
    history = pd.Series(pd.to_datetime([*(f"{year}-06-01" for year in range(2012, 2025)), *["2025-03-01"] * 50]))
    assert without_strays(history).equals(history)
    strays = pd.concat([history, pd.Series(pd.to_datetime(["1971-05-05", "2099-12-31"]))], ignore_index=True)
    assert without_strays(strays).dropna().equals(history)


def test_gaps_are_tested_and_corrected(study):
    whole, late = study.select(Filters()), TRUTH["month"] >= 10
    gaps = compare(whole.narrowed(since=datetime.date(2025, 10, 1)), whole.narrowed(until=datetime.date(2025, 9, 30)))
    topics = gaps[gaps["topic"] != ""]
    assert topics["topic"][topics["p"] < 0.05].tolist() == ["login"]
    raw = stats.fisher_exact(pd.crosstab(late, TRUTH["login"])).pvalue
    assert topics["p"].iloc[0] / raw == pytest.approx(len(gaps))
    assert topics["gap"].iloc[0] == pytest.approx(TRUTH["login"][late].mean() - TRUTH["login"][~late].mean())


def test_findings_name_the_planted_change_and_invent_none(study):
    said = [str(finding.sentence) for finding in findings(study.select(Filters()))]
    assert said[0].startswith(f"price draws the most complaints: {TRUTH['price'].sum()} of")
    assert [line[:46] for line in said if "since" in line or "peaked" in line] == [
        "Complaints about login have risen since 2025-1"
    ]
    for seed in range(1, 6):
        steady = " ".join(
            str(each.sentence) for each in findings(study_of(planted(seed, change=False)[0]).select(Filters()))
        )
        assert "more than chance could explain" in steady and "stands out" not in steady


def test_a_thousand_products_with_names_that_begin_alike_stay_apart():
    names = [f"{'a very long product name ' * 3}{number}" for number in range(1000)]
    frame = pd.DataFrame({"review": ["The box is great"] * 1999 + ["The box is awful"], "product": names * 2})
    table = by_group(study_of(frame).select(Filters()), "NEG")
    assert len(table.parts) == 1000
    assert table.parts[table.counts[:, 0] > 0].tolist() == [names[-1]]


def test_ambiguous_dates_are_not_guessed():
    study = study_of(
        pd.DataFrame({"review": ["The box is great"] * 3, "date": ["01/02/2025", "03/04/2025", "05/06/2025"]})
    )
    assert study.dates is None and "--date-order" in str(study.date_notes()[0])


def test_edits():
    topics = {"배송": ["배송", "택배"], "포장": ["포장", "박스"]}
    assert topic_edits.merge(topics, "배송", "포장") == {"배송": ["배송", "택배", "포장", "박스"]}
    assert topic_edits.split(topics, "포장", ["박스"]) == {"배송": ["배송", "택배"], "포장": ["포장"], "박스": ["박스"]}
    assert topic_edits.put(topics, "물류", "배송, 박스", replacing="배송") == {
        "포장": ["포장"],
        "물류": ["배송", "박스"],
    }
    with pytest.raises(KosacError, match="already a topic"):
        topic_edits.put(topics, "포장", "배송", replacing="배송")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        assert not {"src", "onerror"} & dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


def test_names_and_quotes_stay_text_in_the_report_and_the_workbook():
    markup, formula = "</script><img src=x onerror=alert(1)>", '=HYPERLINK("x") login is awful'
    frame = FRAME[:200].assign(shop=FRAME["shop"].replace("a", markup))
    frame.loc[0, "review"], frame.loc[1, "review"] = formula, f"{markup} the box is awful"
    selection = study_of(frame, {markup: ["box"], "=1+1": ["login"]}).select(Filters())
    with speaking("en"):
        page, book = Page(report_html(selection)), workbook_bytes(selection)
    assert "img" not in page.tags and markup in page.text and "draws the most complaints" in page.text
    sheets = pd.read_excel(io.BytesIO(book), None, engine="calamine")
    assert set(sheets["Topics"]["Topic"]) == {markup, "=1+1"}
    rows = sheets["Scored rows"]
    assert len(rows) == 200
    assert rows.loc[0, ["review", "complaints", "verdict_words"]].tolist() == [formula, "=1+1", "awful"]


@pytest.mark.parametrize("size", [1, 20])
@pytest.mark.parametrize("topics", [None, {}, {"absent": ["absent"]}])
def test_a_tiny_file_gets_a_report(size, topics):
    selection = study_of(FRAME[:size], topics).select(Filters())
    with speaking("en"):
        assert f"{size} text" in report_html(selection)
        assert len(pd.read_excel(io.BytesIO(workbook_bytes(selection)), "Scored rows", engine="calamine")) == size


@pytest.mark.parametrize(("language", "lexicon", "topic"), [("ko", "reviews", "배송"), ("en", "english", "delivery")])
def test_the_samples_show_every_kind_of_finding(language, lexicon, topic):
    study = study_of(as_table(sample_file(language).saved, "sample").frame, None, load_lexicon(lexicon))
    said = " ".join(str(finding.sentence) for finding in findings(study.select(Filters())))
    for words in (f"about {topic} have risen since 2026-09", "fallen since", "peaked in 2026-03", "Fix", "stands out"):
        assert words in said


@pytest.mark.parametrize("cells", [["0", "1"], ["긍정", "부정"], ["TRUE", "FALSE"], ["만족", "불만족"], ["3", "17"]])
def test_labels_and_bare_numbers_are_groups_only_on_request(cells):
    frame = pd.DataFrame({"text": ["great price", "awful price"] * 20, "kind": cells * 20})
    study = study_of(frame)
    assert (study.columns.group, study.analysed.group_columns) == (None, ["kind"])
    assert study_of(frame.assign(shop=["Seoul", "Busan"] * 20)).columns.group == "shop"
