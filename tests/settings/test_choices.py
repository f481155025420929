import re
from pathlib import Path

import pytest

from texdeck.errors import UsageError
from texdeck.settings.fields import OPTIONS
from texdeck.settings.layers import Choices


def choices(folder, toml=b"", arguments=None, settings=None):
    (folder / "texdeck.toml").write_bytes(toml)
    return Choices(folder, arguments or {}, settings or {}, {})


def test_a_flag_wins_then_the_file_then_the_editor_then_the_deck(tmp_path):
    def most(**layers):
        return choices(tmp_path, **layers).settle({"max-slides": "14"})[0].max_slides

    toml, settings = b"max-slides = 12", {"maxSlides": 13}
    assert most(arguments={"maxSlides": 11}, toml=toml, settings=settings) == 11
    assert most(toml=toml, settings=settings) == 12
    assert most(settings=settings) == 13
    assert most(settings={"maxSlides": None}) == 14


def test_a_bound_from_a_lower_layer_gives_way(tmp_path):
    options, remembered = choices(tmp_path, arguments={"maxSlides": 6}).settle({"min-slides": "12"})
    assert (options.slide_bounds, remembered) == ((6, 6), {"max-slides": "6"})


def test_minutes_replace_the_bounds_that_the_deck_remembers(tmp_path):
    options, _ = choices(tmp_path, arguments={"minutes": 30}).settle({"max-slides": "8"})
    assert options.slide_bounds == (27, 33)


def test_a_deck_remembers_no_absolute_path_and_nothing_about_the_machine(tmp_path):
    arguments = {"template": str(tmp_path / "styles" / "house.tex"), "threads": 2}
    assert choices(tmp_path, arguments=arguments).settle({})[1] == {"template": "styles/house.tex"}


def test_an_empty_value_undoes_what_the_deck_remembers(tmp_path):
    options, remembered = choices(tmp_path, arguments={"theme": ""}).settle({"theme": "Madrid"})
    assert (options.theme, remembered) == (None, {})


@pytest.mark.parametrize(
    "toml",
    [
        b'\xef\xbb\xbfengine = "rules"\r\nmax-slides = 12\r\n',
        b"# Ours\n  engine='Rules'  # quick\n\nmax-slides = \"12\"",
    ],
)
def test_the_file_as_people_save_it(tmp_path, toml):
    options, _ = choices(tmp_path, toml).settle({})
    assert (options.engine, options.max_slides) == ("rules", 12)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"max_slides = 5", "Did you mean 'max-slides'"),
        (b'engine = "rule"', "Did you mean 'rules'"),
        (b"engine = rules", "not valid TOML"),
        ('engine =\xa0"rules"'.encode(), "no-break space"),
        ("engine = “rules”".encode(), "left double quotation mark"),
        (b"max-slides = 0", "whole number from 1"),
        (b"max-slides = true", "whole number"),
        (b'outline = "perhaps"', "true or false"),
        (b'theme = "a}\\\\input{b"', "a theme's name"),
        (b"min-slides = 9\nmax-slides = 5", "is above"),
        (b"pdf = true", "pass --pdf"),
        (b"[texdeck]", "not in a table"),
        (b"# caf\xe9", "not UTF-8"),
    ],
)
def test_a_fault_in_the_file_is_told_with_its_line(tmp_path, line, message):
    with pytest.raises(UsageError, match=rf"^texdeck\.toml:2: .*{message}"):
        choices(tmp_path, b"# Options\n" + line)


@pytest.mark.parametrize("output", ["../slides.tex", ".latexmkrc"])
def test_the_file_can_only_name_a_tex_file_in_the_papers_folder(tmp_path, output):
    with pytest.raises(UsageError, match=r"texdeck\.toml:1"):
        choices(tmp_path, f'output = "{output}"'.encode()).output()


def test_an_unknown_argument_names_the_nearest(tmp_path):
    with pytest.raises(UsageError, match="Did you mean 'maxSlides'"):
        choices(tmp_path, arguments={"maxslide": 5})


def test_the_manual_lists_every_option():
    manual = (Path(__file__).parents[2] / "docs" / "options.md").read_text("utf-8")
    assert set(OPTIONS) <= set(re.findall(r"^\| `([a-z-]+)`", manual, re.M))
