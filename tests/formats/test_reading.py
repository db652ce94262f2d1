import codecs
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
from lifecat.errors import BadInputError
from lifecat.formats.drawing import start_of
from lifecat.formats.lines import MAX_BYTES, lines_of
from lifecat.formats.reading import read
from lifecat.life.board import cropped
from support import with_peak

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
ROWS = [line.split("\t") for line in (INPUTS / "expected.tsv").read_text().splitlines()]
GOOD = [row[0] for row in ROWS if row[1] == "ok"]
GLIDER = {(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)}

ENCODINGS = {
    "utf-8": b"",
    "utf-8-sig": b"",
    "latin-1": b"",
    "utf-16": b"",
    "utf-16-le": b"",
    "utf-16-be": codecs.BOM_UTF16_BE,
    "utf-32": b"",
    "utf-32-be": b"",
}


def meaning(data):
    start = start_of(read(data))
    return start.board.tolist(), start.topology, start.rule


def refusal(data):
    with pytest.raises(BadInputError) as error:
        read(data if isinstance(data, bytes) else data.encode())
    assert str(error.value).isprintable()
    return str(error.value)


@pytest.mark.parametrize("file", GOOD)
def test_encodings_line_ends_and_indentation_change_nothing(file):
    data = (INPUTS / file).read_bytes()
    lines, expected = lines_of(data), meaning(data)
    for encoding, mark in ENCODINGS.items():
        for end in ("\n", "\r\n", "\r", "\r\r\n", " \t\n"):
            for indent in ("", "    ", "\t", "\xa0", "> "):
                text = end.join(indent + line for line in lines)
                assert meaning(mark + text.encode(encoding)) == expected, (encoding, end, indent)


@pytest.mark.parametrize("file", GOOD)
def test_a_stray_character_anywhere_is_refused_or_changes_nothing(file):
    data = (INPUTS / file).read_bytes()
    text, expected = "\n".join(lines_of(data)), meaning(data)
    for at in range(min(len(text), 200)):
        with suppress(BadInputError):
            damaged = text[:at] + "?" + text[at + (text[at] != "\n") :]
            assert meaning(damaged.encode()) == expected, damaged


@pytest.mark.parametrize(
    "text",
    [
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "bo$\n2bo$\n3o\n!\nand some words",
        "BO$2BO$3O!",
        ".A$2.A$3A!",
        "x=3 y=3\nbo $ 2bo $ 3o !",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "y = 3, x = 3,\nrule = life\nbo$\n#C between\n\n2bo$3o!",
        "x = 0, y = 0, rule = B3/S23:P0,0\nbo$2bo$3o$$$!",
        "x = 3, y = 3, rule = B3/S23History\nBA$2DC$2EA!",
        "Look what I found:\nCode: Select all\nx = 3, y = 3\nbo$2bo$3o!\nx = 1, y = 1\no!",
        "Look! [code]x = 3, y = 3\nbo$2bo$3o[/code] Nice?",
        "Here:\n```text\n.O\n..O\nOOO\n```\nmore words",
        "#C see the [code] below\n#r 23/3\nbo$2bo$3o!",
        "!x = 5, y = 5\n\n.o\n..o\n! between\nooo\n\n\x1a",
        "#P -1 -1\n.*\n..*\n#P -1 1\n***",
        "#life 1.06\n#D a glider\n+1\t0\n2, 1\n0 2\n1 2\n2 2\n2 2",
        "#Life 1.06\n1000000001 0\n1000000002 1\n1000000000 2\n1000000001 2\n1000000002 2",
        "0 1 0\n0 0 1\n1 1 1",
        "0\t1\t0\n0\t0\t1\n1\t1\t1",
        'sep=;\n"0";"1";"0"\n"0";"0";"1"\n"1";"1";"1"',
        "0.0,1.0,0.0,,\n0.0,0.0,1.0,,\n1.0,1.0,1.0,,\n,,,,",
        "0E+00,1E+00,0\n0,0,1.000e+00\n1,1,1",
        ",1,\n,,1\n1,1,1",
        "0,1,0\n0,,1\n1,1,1",
        "\t1\t0\n0\t\t1\n1\t1\t1",
        "[' ', 'O', ' ']\n[' ', ' ', 'O']\n['O', 'O', 'O']",
        "!Rule of thumb: it flies\n!Also B36/S23\n.O\n..O\nOOO",
        "# A glider\n#\n.#.\n..#\n###",
        "# A glider\n #\n  #\n###",
        "x@x\nxx@\n@@@\n\n",
        " O\n  O\nOOO",
        ".#.\n..#\n###",
        "[M2] (golly 4.2)\n#R B3/S23\n.*$..*$***$",
    ],
)
def test_every_way_to_write_a_glider_reads_as_one(text):
    drawing = read(text.encode())
    assert naive.cells_of(cropped(drawing.board)) == GLIDER
    assert (drawing.setting.rule, drawing.setting.grid) == ("B3/S23", None)


@pytest.mark.parametrize(
    "text",
    [
        "#r 23/36\nx = 1, y = 1\no!",
        "#r 23/3\nx = 1, y = 1, rule = HighLife\no!",
        "#Life 1.05\n#R 23/36\n*",
        "!Rule: b36s23\nO",
    ],
)
def test_each_format_names_its_rule_in_its_own_way(text):
    assert read(text.encode()).setting.rule == "B36/S23"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" \n\t\n", "the file is empty"),
        ("#C only a comment", "line 1: no pattern found"),
        ("x = 3, y = 3\n", "line 1: no cells follow"),
        ("x = 3, y = 3\n!", "line 2: no cells follow"),
        ("x = 3, y = 3\nbo$2bo", "line 2: the data stops short"),
        ("x = 3, y = 3\nbo$2bo$\n3", "line 3: run count 3 has no cell"),
        ("x = 3, y = 3\nbo$\n2b?$3o!", "line 3: unexpected character '?'"),
        ("x = 3, y = 3\nbo$2bo$3B!", "line 2: unexpected character 'B'"),
        ("x = 3, y = 3\nbo$0bo$3o!", "line 2: run count 0"),
        ("x = 3, y = 3\nbo$²bo$3o!", "line 2: unexpected character"),
        ("x = 3, y = 3, rlue = B36/S23\n3o!", "line 1: unknown 'rlue'"),
        ("x = three, y = 3\n3o!", "line 1: 'three' is not a size"),
        ("x = 3, y = 1, rule = B3/S23:P2,2\n3o!", "line 1: live cells fall outside the 2×2"),
        ("#CXRLE Pos=1\nx = 3, y = 1, rule = B3/S23:P9,9\n3o!", "line 1: unreadable position"),
        ("x = 1, y = 1, rule = B3/S23:C9,9\no!", "cross-surface"),
        ("x = 1, y = 1, rule = B3/S23:S9\no!", "sphere"),
        ("x = 1, y = 1, rule = B3/S23:T0,9\no!", "infinite strip"),
        ("x = 1, y = 1, rule = B1k/S12\no!", "line 1"),
        ("bo$2bo$3o\nx = 1, y = 1\no!", "line 2"),
        ("[M2] (golly 4.2)\n#R B3/S23\n.*$..*$***$\n4 1 0 0 7", "line 4"),
        (".O.\n..?\nOOO", "line 2: unexpected character '?'"),
        (".o.\n..3\nooo", "line 2: unexpected character '3'"),
        ("[[0, 1], [1, 0, [1, 1]]", "line 1: the brackets"),
        ("!Name: a\nOO\n\n!Name: b\nOO", "line 4: a second pattern"),
        ("#Life 1.06\n0 0\n1", "line 3: '1' is not a position"),
        ("#Life 1.06\n", "line 1: no cells follow"),
        ("#Life 1.05\n#P 0\n**", "line 2: '0' is not a position"),
        ("0 0\n-1 2", "#Life 1.06"),
        ("010\n01\n111", "line 2: 2 cells in a grid 3 wide"),
        ("\t1\t1\n1\tNaN\t", "line 2: 'NaN' is not a cell"),
        ("0,1,0\n,,\n1,1,1", "line 3: an empty line splits the grid"),
        ("0,1,0\n0,1\n1,1,1", "line 2: 2 cells in a grid 3 wide"),
        ("[0, 1, 0]\n0, 0, 1\n[1, 1, 1]", "line 1: the brackets"),
        ("[[[0, 1]], [[1, 0]]]", "line 1: the array holds several boards"),
        ("[[(3, 6)], [(4, 4)]]", "line 1: the array holds several boards"),
        ("[(3, 6), (4, 4), (4,", "line 1: the brackets"),
        ("[(3, 6), 4, (4, 6)]", "line 1: the brackets"),
        ("[[3 6]\n ...\n [4 4]]", "line 1: rows of the array are left out"),
        ("[(0, 0), (5000, 0)]", "line 1: the pattern is too large"),
        ("(3, 3)\n.O.\n..O\nOOO", "line 1: other text follows"),
        ("[]", "line 1: the grid has no cells"),
        ("3,6\n4,4", "#Life 1.06"),
        ("3 3\n.X.\n..X", "line 1: the grid below is 2×3"),
        ('{"a": [[0, 1]], "b": [[1, 0]]}', "line 1: the JSON object has 2 arrays"),
        ('{"a":\n[[0, 1]]', "line 2: this is not valid JSON"),
        ("!Rule: Nonesuch\n.X\nX.", "line 1: unknown rule"),
        ("!Rlue: B36/S23\n.X\nX.", "line 1: unknown label 'Rlue'"),
        ("!Rule: B2/S\n#R B3/S\n.X\nX.", "line 2: this rule differs from that of line 1"),
        ("[M2]\n#FRAMES 2 0 2^0\n.*$..*$***$", "line 3: the timeline has no #FRAME"),
        ("[M2]\n#FRAMES 2 0 2^0\n.*$..*$***$\n#FRAME 0 2", "line 4: '#FRAME 0 2' names no"),
        (b"", "the file is empty"),
        (bytes(range(256)), "line 1: binary data"),
        ("010\n021\n111", "line 2: '2' is not a cell"),
        ("@@\n@@\n\n@x\nx@", "line 4: an empty line splits the grid"),
        ("#DIV/0!;1\n1;1\n0;1", "line 1: '#DIV/0!' is not a cell"),
        ("#.O\n..O\nOOO", "line 1: unexpected character '#'"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "line 3: binary data"),
        (b"\x1f\x8b\x08\0", "compressed"),
    ],
)
def test_damage_is_refused_with_its_line_and_cause(text, words):
    assert words in refusal(text)


@pytest.mark.parametrize(
    ("head", "unit", "times"),
    [
        ("", "o", MAX_BYTES + 1),
        ("", "\n", 2_000_000),
        ("x = 1, y = 1\n", "4000o", 100_000),
        ("x = 1, y = 1\n", "4000$o", 100_000),
        ("x = 1, y = 1\n", "9", 1_000_000),
        ("x = 1, y = 1, rule = B3/S23:T99999,99999\n", "o!", 1),
        ("#Life 1.06\n0 0\n", "99999999999 0", 1),
        ("#Life 1.05\n*\n#P 0 999999\n", "*", 1),
        ("", "O", 1_000_000),
        ("", "O\n", 5_000),
        ("", "0,1,", 500_000),
    ],
)
def test_what_is_too_large_is_refused_in_little_memory(head, unit, times):
    data = (head + unit * times).encode()
    message, peak = with_peak(lambda: refusal(data + b"o" * head.startswith("x")))
    assert "too l" in message
    assert peak < 20 << 20


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_letters_beyond_ascii_survive_each_encoding(encoding):
    drawing = read("!Name: Gödel’s café\n·O·\n··O\nOOO\n".encode(encoding))
    assert (drawing.title, naive.cells_of(drawing.board)) == ("Gödel’s café", GLIDER)


@pytest.mark.parametrize("data", [b"", b"\xff", b"\x81\x8d\0\xfe" * 99, b"\xff\xfe\0"])
def test_an_empty_or_binary_file_is_refused_with_nothing_logged(data, caplog, recwarn):
    assert refusal(data) and not caplog.records and not recwarn


def test_a_title_cannot_control_the_terminal():
    for text in ("#N a\x1b[2J\x9bb\u202e\no!", "!Name: a\x1b[2J\x9bb\u202e\nO"):
        assert read(text.encode()).title == "a [2J b"


PIECES = [
    *'0123456789bo$!.O*@x,;\n\n \t#-"A',
    *("x = 3, y = 2", ", rule = ", "B3/S23", ":T4,4", ":P3,5", "LifeHistory", "#CXRLE Pos=-1,0"),
    *("#Life 1.05\n", "#Life 1.06\n", "#P 1 2\n", "#R ", "#N ", "[code]", "```\n", "!Rule: "),
    *("3 2\n", "[(2, -1)", "(0, 1)", "{", "}", "]", "a ="),
]


@settings(derandomize=True, deadline=None, max_examples=1500)
@given(
    st.binary() | st.lists(st.sampled_from(PIECES), max_size=14).map(lambda p: "".join(p).encode())
)
def test_any_bytes_give_a_board_or_a_clean_error(data):
    try:
        assert start_of(read(data)).board.ndim == 2
    except BadInputError as error:
        assert str(error).isprintable()
