"""The markup of a post."""

import pytest

from holotable.projections.transcript.prose import Paragraph, Span, paragraphs


def test_paragraphs_emphasis_and_quotes():
    assert paragraphs("_A_ b\r\nc\r\n\r\n> > ***d***") == (
        Paragraph((Span("A", emphasis=True), Span(" b"), Span("\n"), Span("c"))),
        Paragraph((Span("d", emphasis=True, strong=True),), quoted=2),
    )


def test_only_the_lines_that_are_marked_are_quoted():
    assert paragraphs("> Come\r\n> alone.\r\nShe went.") == (
        Paragraph((Span("Come"), Span("\n"), Span("alone.")), quoted=1),
        Paragraph((Span("She went."),)),
    )


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>",
        "[a](http://b) ![c](d)",
        "# `e` &amp;",
        "* * *",
        "2 * 3 * 4",
        "a_b_c",
        ">",
        ">" * 30 + " deep",
    ],
)
def test_all_else_is_text_and_none_is_lost(text):
    assert paragraphs(text) == (Paragraph((Span(text),)),)


def test_a_star_between_digits_multiplies():
    assert paragraphs("*So* 2*3*4") == (Paragraph((Span("So", emphasis=True), Span(" 2*3*4"))),)
