import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from examples import SPACES, path
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import frechet_warp as fw

LIFE_TABLE = """Utopia, Total Population, Life tables (period 5x1), Females\tLast modified: 01 Jan 2020

  Year     Age       mx       qx    ax      lx      dx       Lx       Tx     ex
  2000      0    0.10870  0.10000  0.20  100000   10000    92000  2122000  21.22
  2000     1-4   0.06452  0.22222  1.50   90000   20000   310000  2030000  22.56
  2000      5+   0.04070  1.00000 24.57   70000   70000  1720000  1720000  24.57
"""


def saved(tmp_path, text, encoding="utf-8", name="fltper_1x1.txt"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


def separated(mark):
    title, body = LIFE_TABLE.split("\n", 1)
    return title + "\n" + "\n".join(mark.join(line.split()) for line in body.splitlines())


def test_life_table(tmp_path):
    table = fw.read_hmd(saved(tmp_path, LIFE_TABLE))
    assert (table.population[0], table.sex[0], list(table.age_end)) == (
        "Utopia, Total Population",
        "female",
        [1, 5, np.inf],
    )
    y = fw.age_at_death(table)
    assert y.index.names == ["population", "year"] and y.mean(axis=1).item() == pytest.approx(21.22, abs=0.01)


@pytest.mark.parametrize(
    "text",
    [
        LIFE_TABLE.replace("\n", "\r\n"),
        LIFE_TABLE.replace("\n", "\r"),
        "\ufeff" + LIFE_TABLE,
        "\n\n" + LIFE_TABLE.replace("\n", "  \n\n"),
        "My notes\n" + LIFE_TABLE,
        re.sub("Year.*", lambda line: line[0].upper(), LIFE_TABLE),
        separated("\t"),
        separated(","),
        separated(";") + "\n;;;;;;;;;\n",
    ],
)
def test_resaved_files(tmp_path, text):
    assert_frame_equal(fw.read_hmd(saved(tmp_path, text)), fw.read_hmd(saved(tmp_path, LIFE_TABLE)))


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ("<!DOCTYPE html><html><body>Log in</body></html>", "utf-8", "not an HMD table: it is a web page"),
        ("", "utf-8", "not an HMD table"),
        (LIFE_TABLE, "utf-16", "UTF-8"),
        (LIFE_TABLE.split("\n", 1)[1], "utf-8", "title line"),
        (separated(";").replace("0.10870", "0,10870"), "utf-8", "decimal point"),
        (LIFE_TABLE.replace("1-4", "04-Jan"), "utf-8", "made dates"),
        (LIFE_TABLE[:-25], "utf-8", "in year 2000 at age 5"),
    ],
)
def test_unreadable_files(tmp_path, text, encoding, message):
    with pytest.raises(ValueError, match=f"fltper_1x1.txt: .*{message}"):
        fw.read_hmd(saved(tmp_path, text, encoding))


def counts_file(measure, rows):
    return f"Utopia, {measure} (period 1x1)\n\n Year Age Female Male Total\n" + "\n".join(
        f"{year} {age} {value} {value} {value}" for year, age, value in rows
    )


def test_border_changes_missing_years_and_rates_above_one(tmp_path):
    rates = {"1959-": [0.5, 0.5, 0.5], "1959+": [0.01, 3.0, "."], "1960": [".", ".", "."]}
    rows = [(year, age, value) for year in rates for age, value in zip(["0", "1", "2+"], rates[year])]
    table = fw.read_hmd(saved(tmp_path, counts_file("Death rates", rows)))
    assert len(table) == 27 and table.mx.isna().sum() == 12
    with pytest.warns(fw.FrechetWarning, match=r"Utopia \(female\) 1960"):
        y = fw.age_at_death(table)
    assert list(y.index.unique("year")) == [1959] and 1 < y.iloc[0].median() < 2
    fw.Wasserstein(lower=0).check(y)


def test_deaths_need_exposures(tmp_path):
    deaths, exposures = (
        saved(tmp_path, counts_file(name, [(2000, 0, a), (2000, "1+", b)]), name=f"{name}.txt")
        for name, a, b in [("Deaths", 0, 20), ("Exposure to risk", 50, 400)]
    )
    with pytest.raises(ValueError, match="not a life table"):
        fw.age_at_death(fw.read_hmd(deaths))
    assert_allclose(fw.age_at_death(fw.read_hmd([deaths, exposures])).mean(axis=1), 21, atol=0.01)
    with pytest.raises(ValueError, match="give each table once"):
        fw.read_hmd([deaths, deaths])


def test_every_real_file(outside):
    files = [
        file for name in ("raw", "fltper_1x1") for file in (outside / "data/mortality" / name).glob("*.txt")
    ]
    assert len(files) == 33
    for file in files:
        table = fw.read_hmd(file)
        if "ltper" not in file.name:
            assert len(fw.age_at_death(table, raw_counts="Deaths" in file.name)) == 93
            continue
        table = table.dropna()
        published = table[table.age == 0].ex
        limit = 0.25 if "5x1" in file.name else 0.15
        for columns in (table, table[["year", "age", "mx"]]):
            assert_allclose(fw.age_at_death(columns).mean(axis=1), published, atol=limit)


def test_plain_csv_of_life_tables(outside):
    table = pd.read_csv(outside / "data/mortality/hmd_period_life_tables.csv.gz").query("year == 2013")
    means = fw.age_at_death(table.rename(columns=str.upper)).mean(axis=1)
    assert_allclose(
        [
            means["Japan (female)", 2013],
            means[means.index.get_level_values(0).str.contains(r"States.*\(male")].item(),
        ],
        [86.56, 76.55],
        atol=0.15,
    )


def test_frames_whose_columns_are_other_levels_are_refused():
    y = fw.load_population_ages(["Japan"], probs=[0.1, 0.5, 0.9])
    with pytest.raises(ValueError, match="not this space's levels"):
        fw.Wasserstein().mean(y)


def test_real_signals(outside):
    scan = pd.read_csv(outside / "data/fmri/raw/OHSU_0050160_rois_ho.1D", sep="\t")
    with pytest.raises(ValueError, match="'#3455' is constant"):
        fw.signal_matrices([scan])
    matrices = fw.signal_matrices([scan.drop(columns="#3455")] * 2)
    assert_allclose(fw.Correlation().mean(matrices), matrices[0], atol=1e-9)
    fw.Covariance("log_euclidean").check(fw.signal_matrices([scan], "covariance", "auto"))


@pytest.mark.parametrize(("length", "window", "step"), [(176, 30, 1), (176, 30, 10), (60, 30, 1)])
def test_windows_do_not_collapse_the_bandwidth(length, window, step):
    times, matrices = fw.windowed_matrices(np.random.default_rng(0).normal(size=(length, 40)), window, step)
    assert fw.LocalFrechet(fw.Correlation()).fit(2 * times, matrices).bandwidth_ > 10


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize(
    "name", ["scalars", "wasserstein", "laplacian", "sphere", "composition", "power", "objects"]
)
def test_plots_in_every_kind_of_space(name):
    dates = pd.date_range("2020-01-01", periods=20, name="day")
    t = np.linspace(0, 1, 20)
    model = fw.LocalFrechet(SPACES[name][0]).fit(dates, path(name, t))
    nearest = fw.distance_to(model.space, path(name, t)[8])
    for ax in (fw.plot_trajectory(model), fw.plot_cv(model), fw.plot_functional(model, nearest)):
        ax.figure.canvas.draw()
        assert ax.get_xlabel() and ax.has_data()


def test_labels_stay_text():
    names = ["$x^$", "<b>bold</b>", "_hidden"]
    t = np.linspace(0, 1, 30)
    warp = fw.TemplateWarping(fw.Euclidean()).fit(
        pd.Series(np.ravel([t**0.8, t**1.2, t]), pd.MultiIndex.from_product([names, t]))
    )
    for ax in (fw.plot_leads(warp), fw.plot_alignment(warp)[1]):
        ax.figure.canvas.draw()
        assert {text.get_text().replace("\\", "") for text in ax.get_legend().get_texts()} >= set(names)
    assert "&lt;b&gt;bold" in warp._repr_html_()


@pytest.mark.parametrize("rows", [slice(1, None), slice(None, None, 3)])
def test_subsets_of_windows_keep_their_overlap(rows):
    times, matrices = fw.windowed_matrices(np.random.default_rng(1).normal(size=(120, 2)), 20)
    for estimator in (fw.LocalFrechet, fw.GlobalFrechet):
        assert estimator(fw.Correlation()).fit(times[rows], matrices[rows]).block_ == pytest.approx(19)


@pytest.mark.parametrize(
    ("kept", "column", "message"),
    [
        ("age < 70 or age > 89", "mx", "leave gaps"),
        ("age != 30", "mx", "leave gaps"),
        ("age <= 85", "dx", "stop at 85"),
        ("age <= 60", "mx", "stop at 60"),
    ],
)
def test_incomplete_tables_are_refused(kept, column, message):
    rates = 5e-5 * np.exp(0.09 * np.arange(111))
    table = pd.DataFrame(
        {"year": 2000, "age": range(111), "mx": rates, "dx": -np.diff(np.exp(-np.r_[0, rates.cumsum()]))}
    )
    assert fw.age_at_death(table[["year", "age", column]]).mean(axis=1).item() == pytest.approx(77.4, abs=0.1)
    with pytest.raises(ValueError, match=message):
        fw.age_at_death(table.query(kept)[["year", "age", column]])
