import pytest

from neuralkit.course.lessons import prose
from neuralkit.course.lessons.formulas import without_latex


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"$\sum_j w_{ij} s_j$", "∑ⱼ wᵢⱼsⱼ"),
        (r"$\exp(-d^2 / (2\sigma^2))$", "exp(−d²/(2σ²))"),
        (r"$(1, -1) \cdot \mathbf{x} = 0{,}5$", "(1, −1) · x = 0,5"),
        (r"$\frac{a + b}{2 n}$", "(a + b)/(2n)"),
        (r"$\frac{\partial E}{\partial w}$", "∂E/∂w"),
        (r"$e^{-\beta E}$, $w_{\text{new}}$ and $\log_2 n$", "e^(−βE), w_new and log₂ n"),
        (r"$$\sqrt{n - 1}$$", "√(n − 1)"),
        ("It costs $5 or $10, and `$x$` is code.", "It costs $5 or $10, and `$x$` is code."),
    ],
)
def test_a_terminal_shows_a_formula_in_plain_characters(written, shown):
    assert without_latex(written) == shown


def test_a_page_typesets_formulas_and_leaves_code_and_markup_as_text():
    page = prose.paragraph(r"*So* $a_1 * b_1 * c < 2$, `$x$`, $\text{<b>}$ and $$x$$")
    assert page.count("<math") == 3 and page.count('display="block"') == 1
    assert page.count("<em>") == 1 and "<code>$x$</code>" in page and "<b>" not in page


def test_aligned_equations_are_set_as_rows():
    page = prose.paragraph(r"$$\begin{aligned} w &= 1 \\ b &= 2 \end{aligned}$$")
    assert page.count("<mtr>") == 2 and "&amp;" not in page


def test_a_formula_that_cannot_be_read_is_named():
    with pytest.raises(ValueError, match=r"formula x\^"):
        without_latex("$x^$")
