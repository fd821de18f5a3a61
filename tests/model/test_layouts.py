"""Several tables in a file, headers of several rows, and what is left out."""

import pytest
from pytest import approx

from model.data.receipt import ReadOptions, Use
from model.reading.read import read_pasted, read_table
from tests.helpers import contents, read, warnings

FIRST = "x,y\n1,2\n2,4\n3,7\n"
XY = {"x": [1, 2, 3], "y": [2, 4, 7]}


@pytest.mark.parametrize(
    ("between", "second"),
    [
        ("\nRun 2\nx,y\n", ["x", "y"]),
        ("\nRun 2\n", ["x", "y"]),
        ("\n[Later]\nt,v\n", ["t", "v"]),
        ("\nt,v\n", ["t", "v"]),
        (",\nSecond run,\nGain,7\nt,v\ns,V\n", ["t", "v"]),
        ("Scan 2\nt,v\n", ["t", "v"]),
        ("t,v\n", ["t", "v"]),
    ],
)
def test_a_second_table_is_apart_and_on_offer(between, second):
    text = FIRST + between + "10,20\n30,50\n40,90\n"
    assert read(text) == (XY, ["further-table"])
    assert read(text, table=2) == (dict(zip(second, ([10, 30, 40], [20, 50, 90]), strict=True)), [])
    assert read(text, table=0)[0]["y"][-3:] == [20, 50, 90]
    assert len(read_pasted(text)[1].tables) == 2


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n\n2,4\n3,7\n",
        "x,y\n\n1,2\n\n2,4\n\n3,7\n\n",
        "Report\nx,y\n1,2\n2,4\n\nReport\nx,y\n3,7\n",
        "x,y\n1,2\n2,4\n\nPage 2\nx,y\n3,7\n",
        "x,y\nMorning\n1,2\n2,4\n\nEvening\n3,7\n",
        "Reader,Demo\nGain,7\nRate,3\nDelay,5\nx,y\n1,2\n2,4\n3,7\n",
        "Gain:,7\nRate:,3\n\nx,y\n1,2\n2,4\n3,7\n",
    ],
)
def test_gaps_pages_subheadings_and_settings_do_not_end_a_table(text):
    table, receipt = read_pasted(text)
    assert contents(table) == XY and not receipt.tables


@pytest.mark.parametrize("rows", [3, 4000])
def test_the_named_columns_choose_the_table_however_far_down(write, result, refusal, rows):
    raw = "".join(f"{n}\t{n * 2}\t{n % 7}\n" for n in range(rows))
    path = write(f"[Raw]\nCycle\tF1\tF2\n{raw}\n[Fit]\nCycle\tRn\n1\t3\n2\t5\n3\t7\n4\t9\n")
    fit = result("fit", path, "-x", "Cycle", "-y", "Rn")
    assert (fit["n"], fit["terms"][1]["estimate"], warnings(fit)) == (4, approx(2), [])
    assert result("fit", path, "--formula", "F2 ~ sqrt(F1)")["n"] == rows
    assert result("fit", path, "--table", 2)["n"] == 4
    assert result("fit", path, "--header-row", rows + 5)["n"] == 4
    assert "no table 3, only 2" in refusal("fit", path, "--table", 3)


def test_plates_under_each_other_are_tables_with_numbers_for_headers():
    plate = ",1,2,3\nA,0.5,0.2,0.9\nB,0.1,0.7,0.3\n"
    text = f"{plate}\n{plate.replace('0.', '1.')}"
    assert read(text)[0]["2"] == [0.2, 0.7] and read(text, table=2)[0]["2"] == [1.2, 1.7]


def test_rows_are_numbered_as_in_the_file():
    receipt = read_pasted(FIRST + "\nRun 2\nt,v\n1,2\n2,5\nTotal,7\n", ReadOptions(table=2))[1]
    assert (receipt.used.header_row, [row.line for row in receipt.left_out]) == (7, [6, 10])


@pytest.mark.parametrize(
    ("header", "names", "other"),
    [
        ("Sample,Total,Viable\n,cells,cells", ["Sample", "Total cells", "Viable cells"], "Viable"),
        ("Sample,Wind,Air\nname,speed,heat", ["Sample name", "Wind speed", "Air heat"], "heat"),
        (",Heat,Heat\nSite,min,max", ["Site", "Heat min", "Heat max"], "max"),
        (",Old,New\nSite,mass,mass", ["Site", "Old mass", "New mass"], "New"),
        (",2019,2020\nSite,mass,mass", ["Site", "2019 mass", "2020 mass"], "2020"),
        ("Site,Q1,Q2\nWhere,Did you sleep?,Are you awake?", ["Site", "Q1", "Q2"], "Are you awake?"),
        ("Site,age,mass\nstr,int,float", ["Site", "age", "mass"], "mass"),
        ("Site,Total,Share\n,cells,(%)", ["Site", "Total cells", "Share"], "Share (%)"),
        ("Results, run 7, March\nSite,age,mass", ["Site", "age", "mass"], "mass"),
        ("Operator,Ann,\nSite,age,mass", ["Site", "age", "mass"], "mass"),
        ("Site,2019,Area", ["Site", "2019", "Area"], "Area"),
        (",280,300", ["Column 1", "280", "300"], "300"),
    ],
)
def test_headers_of_several_rows_keep_their_names(header, names, other):
    table, _ = read_pasted(header + "\na,1,7\nb,5,2\nc,3,9\n")
    assert (table.names, table.size, table.find(other).name) == (names, 3, names[2])


def test_a_label_over_several_columns_names_them_all():
    table, _ = read_pasted(",Control,,Treated,\nDose,r1,r2,r1,r2\n1,2,3,4,5\n2,3,5,7,8\n")
    assert table.names == ["Dose", "Control r1", "Control r2", "Treated r1", "Treated r2"]


DATED = "2021-03-01,1.5,2\n2021-06-01,2.5,3\n2021-09-01,3.5,5\n"


@pytest.mark.parametrize(
    "above",
    [
        ",North,South\nUnit,Index,Index\nRate,Often,Often\nMonth,3,3\nCount,6,6\nSeries,K1,K2\n",
        ",North,South\nUnit,Index,Index\nMonth,3,3\nFirst,2021-03-01,2021-03-01\nSeries,K1,K2\n",
        "day,North,South\nLatitude,52.1,48.3\nLongitude,4.2,9.1\n",
    ],
)
def test_metadata_under_the_header_is_left_out_with_a_warning(above):
    table, warned = read(above + DATED)
    assert (table["North"], warned) == ([1.5, 2.5, 3.5], ["numbers-left-out"])


def test_many_rows_of_one_cell_after_the_data():
    text = "Time\tA1\tA2\n0:00:10\t1\t2\n0:05:10\t2\t4\n0:10:10\t3\t7\n" + "0:00:00\n" * 300
    assert read(text)[0]["A2"][:4] == [2, 4, 7, None]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (FIRST + "\nrepeat,8\n", [2, 4, 7, 8]),
        (FIRST + "4,8,9\n", [2, 4, 7, 8]),
        (FIRST + "Total,99\n", [2, 4, 7, 99]),
        (FIRST + "Mean,6\n", [2, 4, 7, 6]),
    ],
)
def test_a_left_out_row_that_holds_numbers_warns_and_can_be_kept(text, kept):
    table, receipt = read_pasted(text)
    (notice,) = receipt.notices
    assert (contents(table), notice.level, notice.remedy.label) == (XY, "warning", "Keep it")
    assert read(text, **notice.remedy.changes)[0]["y"] == kept


@pytest.mark.parametrize(
    "note",
    [
        "# Missing value: -999",
        "# -999 = no data",
        "The value for missing source data that cannot be computed: -999",
        "NODATA_value -999",
        "# -999.0 indicates missing data",
    ],
)
def test_a_declared_code_is_missing(note):
    for text in (f"{note}\nx,y\n1,2\n2,-999\n3,7\n", f"x,y\n1,2\n2,-999\n3,7\n\n{note}.\n"):
        assert read(text) == ({"x": [1, 2, 3], "y": [2, None, 7]}, [])


@pytest.mark.parametrize("note", ["# Missing values: 2", "# Number of missing days: 99"])
def test_a_count_of_missing_values_is_no_code(note):
    assert read(f"{note}\nx,y\n1,2\n2,99\n3,70\n")[0]["y"] == [2, 99, 70]


@pytest.mark.parametrize("codes", [(99,), (98, 99), (-9,), (88,), (999,)])
def test_a_code_far_from_a_scale_is_named_and_mended_in_its_own_column(codes):
    answers = [1, 2, 3, 4, 5, 2, 3, 4, 1, *codes]
    text = "age,q\n" + "".join(f"{90 + n},{answer}\n" for n, answer in enumerate(answers))
    (notice,) = read_pasted(text)[1].notices
    assert notice.level == "warning" and all(str(abs(code)) in notice.text for code in codes)
    table, warned = read(text, **notice.remedy.changes)
    assert (table["q"][9:], table["age"][9], warned) == ([None] * len(codes), 99, [])


def test_a_value_that_merely_is_99_draws_no_warning():
    assert read("n,score\n" + "".join(f"{n},{55 + 4 * n}\n" for n in range(12)))[1] == []


def test_serial_numbers_among_dates():
    assert read("Date,votes\n43831,43831\n")[0] == {"Date": ["2020-01-01"], "votes": [43831]}
    table, warned = read("day,y\n43831,1\n2020-01-02,2\n43833.5,3\n43834,4\n")
    assert (table["day"], warned) == (
        ["2020-01-01", "2020-01-02", "2020-01-03 12:00:00", "2020-01-04"],
        [],
    )


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1", "2", "3", "4", "5", "lost", "void", "spilt", "broke"], "number"),
        ([f"2020-01-0{n}" for n in range(1, 6)] + ["soon", "later", "never", "tbc"], "date"),
        ([f"{n}{unit}" for n, unit in enumerate("KMKMKMKMB", 1)], "number"),
    ],
)
def test_mostly_values_never_become_a_category_in_silence(cells, kind):
    text = "n,v\n" + "".join(f"{n},{cell}\n" for n, cell in enumerate(cells))
    (notice,) = read_pasted(text)[1].notices
    assert (notice.level, notice.columns) == ("warning", ("v",))
    assert read_pasted(text, ReadOptions(**notice.remedy.changes))[0]["v"].kind == kind


def test_a_mistyped_thousands_mark_is_no_decimal():
    table, warned = read("x\ty\n1\t1,200\n2\t2,350.50\n3\t3,5\n4\t4,410.25\n5\t5,600\n")
    assert (table["y"], warned) == (
        [1200, 2350.5, None, 4410.25, 5600],
        ["two-way-number", "stray"],
    )


def test_a_blank_in_place_of_an_exponents_plus():
    assert read("x,y\n1,5.20E-002\n2,1.40E 000\n3,2.25E 001\n")[0]["y"] == [0.052, 1.4, 22.5]


def test_lines_that_open_with_a_quote_stay_apart():
    assert read('said\n"Hi there\nOk\nBye" he said\n')[0]["said"][:2] == ['"Hi there', "Ok"]


@pytest.mark.parametrize("name", ["Floor area (m²)", "Volume (cm³)", "µg/L", "Cost €"])
def test_western_signs_alone(write, name):
    rows = "".join(f'{n},{50 + n},"£{100 + n},000"\r\n' for n in range(30))
    table, _ = read_table(write(f"Rooms,{name},Price\r\n{rows}", encoding="cp1252"))
    assert (table.names[1], table["Price"].unit) == (name, "£")


@pytest.mark.parametrize(
    ("text", "response"),
    [
        ("conc,area,dilution\n1,2,1\n2,4.5,1\n5,11,1\n", "area"),
        ("conc,area,sample_id\n1,2,107\n2,4.5,103\n5,11,120\n", "area"),
        ("conc,area,run\n1,2,1\n2,4.5,2\n5,11,3\n", "area"),
        ("a,b\n2,1\n4,2\n7,3\n", "b"),
    ],
)
def test_the_default_response_passes_over_constants_and_identifiers(write, result, text, response):
    assert result("fit", write(text))["equation"].startswith(f"{response} = ")


def test_many_columns_and_one_long_line(write, refusal):
    names = ",".join(f"c{n % 9000}" for n in range(10_000))
    numbers = ",".join(str(n % 97) for n in range(10_000))
    table, _ = read_table(write(f"{names}\n{numbers}\n{numbers}\n"), purpose=Use(spellings=False))
    assert (len(set(table.names)), table.size) == (10_000, 2)
    assert "all one line" in refusal("fit", write(numbers))
    assert "100,000 columns" in refusal("fit", write(f"{numbers * 11}\n" * 2))


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("#YY,WSPD,GST\n#yr,m/s,m/s", ["YY", "WSPD", "GST"]),
        ("time,0.5,5\nmin,uM,uM", ["time", "0.5", "5"]),
        ("n,AirT,Wind\nRN,Deg C,meters/second\n,Avg,Avg", ["n", "AirT", "Wind"]),
        ("X,CH1,CH2,Start,\nSequence,Volt,Volt,-6e-03", ["X", "CH1", "CH2", "Start"]),
        ("Year,2023,2024\nYear,Yield,Yield", ["Year", "2023 Yield", "2024 Yield"]),
        ("year,A,B\nlat,51.2,52.4\nheight,120,35", ["year", "A", "B"]),
        (
            "Title,Prices,Wages\nUnit,,\nNext,20 March 2024,soon\nNotes,,",
            ["Title", "Prices", "Wages"],
        ),
    ],
)
def test_what_instruments_and_offices_put_above_the_data(above, names):
    table, _ = read_pasted(above + "\n1990,1.5,7\n1991,5.5,2\n1992,3.5,9\n1993,2.5,4\n")
    assert (table.names, table.size) == (names, 4)


def test_settings_above_bare_data_give_no_header():
    text = "YUNITS\tABSORBANCE\nFIRSTX\t600\nLASTX\t598\nXYDATA\n600\t0,4\n599\t0,7\n598\t0,5\n"
    assert read(text)[0] == {"Column 1": [600, 599, 598], "Column 2": [0.4, 0.7, 0.5]}


@pytest.mark.parametrize(
    "note", ["Missing values: 999.9 for heat, -1 for age", "Missing value: -1; missing: 999.9"]
)
def test_a_declared_code_keeps_to_its_own_column(note):
    table, _ = read(f"{note}\nage,change,heat\n30,-1,5\n-1,-4,999.9\n50,2,7\n")
    assert table == {"age": [30, None, 50], "change": [-1, -4, 2], "heat": [5, None, 7]}


def test_a_footnotes_mark_leaves_the_number():
    assert read("x,y\n1,23.8*\n2,169.0#\n3,5\n") == ({"x": [1, 2, 3], "y": [23.8, 169, 5]}, [])


def test_aligned_text_with_a_title_and_its_header_again():
    header, rows = "Year   Jan  Feb\n", "1980    85   35\n1981    51   88\n1982    12   40\n"
    assert read(f"Anomalies\n\n{header}{rows}\nLater\n{header}{rows}")[0]["Jan"] == [85, 51, 12]
