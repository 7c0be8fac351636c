"""An author's own BibTeX file, and lists of references on any page."""

import re
from html import unescape

import pytest

from baserate.publish.references.bibtex import BibFile
from baserate.publish.text import decode
from projects import SETTINGS, baserate, contents, converter, write

BIB = r"""
% Exported by somebody@example.org
@string{jot = "Journal of " # {Tests}}
@comment{nothing here}
@article{One:2003/a, author = {M{\"u}ller, Anna-Lena B. and Jan van der Berg}, journal = jot,
  title = {The {DNA} of 50% of \emph{all} <b>*tests*</b>}, year = 2003, month = June,
  volume = 4, number = 2, pages = {10--19}, doi = {https://doi.org/10.1000/a\_(b)<c>}}
@misc{body, author = {{Food, Drug and Test Agency}}, title = {Why?}, date = {2020-05-01},
  howpublished = {\url{https://example.org/~a/b\_c?x=1&y=2}}}
@book{secret, author = {a, b, c, d}, title = {Never cited}, title = {Twice}}
"""


def listed(tmp_path, fields, more=""):
    file = tmp_path / "references.bib"
    file.write_text(f"@misc{{a, {fields}}}\n{more}", encoding="utf-8")
    work = BibFile(file).find("a")[1]
    return work.short_authors, decode(converter().convert(work.entry))


def text_of(markup):
    return " ".join(unescape(re.sub("<[^>]*>", "", markup)).split())


def build(folder, pages, bib=BIB):
    files = {"mkdocs.yml": SETTINGS, "templates/references.bib": bib}
    return baserate("build", write(folder, files | {f"templates/{x}": y for x, y in pages.items()}))


def test_only_what_is_cited_is_listed_or_published(tmp_path):
    pages = {
        "index.md": '# Hi\n\n{{ cite("one:2003/A") }} ({{ cite("body", aside=true) }})',
        "back/sources.md": "# Sources\n\n{{ bibliography() }}",
    }
    done = build(tmp_path, pages, "\ufeff" + BIB.replace("\n", "\r\n"))
    assert done.exit_code == 0 and not done.stderr
    site = contents(tmp_path / "site")
    home, sources = site["index.html"].decode(), site["back/sources.html"].decode()
    assert "Müller and van der Berg (2003) (Food, Drug and Test Agency 2020)" in text_of(home)
    assert 'href="back/sources.html#body"' in home
    assert [text_of(x) for x in re.findall(r'<p class="work".*?</p>', sources)] == [
        "Food, Drug and Test Agency (2020). Why? example.org/~a/b_c?x=1&y=2",
        "Müller, A.-L. B., van der Berg, J. (2003). The DNA of 50% of all <b>*tests*</b>. "
        "Journal of Tests, 4(2), 10–19. doi:10.1000/a_(b)<c>",
    ]
    assert 'href="https://doi.org/10.1000/a_%28b%29%3Cc%3E"' in sources
    assert 'href="https://example.org/~a/b_c?x=1&amp;y=2"' in sources
    assert not any(b"Never cited" in text for text in site.values())


def test_a_page_with_a_list_of_its_own_keeps_its_citations(tmp_path):
    toml = '[own]\nauthors = ["Own, A."]\nyear = 1999\ntitle = "Mine"\nvenue = "Here"'
    pages = {
        "references.toml": toml,
        "index.md": '# Hi\n\n{{ bibliography() }}\n\n{{ cite("own") }}',
        "notes/a.md": '# A\n\n{{ cite("body") }}\n\n{{ bibliography() }}',
        "notes/b.md": '# B\n\n{{ cite("One:2003/a") }}',
    }
    assert build(tmp_path, pages).exit_code == 0
    site = {name: text.decode(errors="replace") for name, text in contents(tmp_path).items()}
    works = {
        x: re.findall('"work" id="(.*?)"', site[f"site/{x}.html"]) for x in ("index", "notes/a")
    }
    assert works == {"index": ["One-3a-2003-2f-a", "own"], "notes/a": ["body"]}
    assert 'href="../index.html#One-3a-2003-2f-a"' in site["site/notes/b.html"]


@pytest.mark.parametrize(
    ("author", "short"),
    [
        (r"Erd\H{o}s, P. and {\v S}ev\v{c}\'{\i}k, J.", "Erdős and Ševčík"),
        (r"Fran\c{c}ois L{\o}kke and others", "Løkke et al."),
        (r"Garc{\'\i}a, A. and Na\"{\i}f, B.", "García and Naïf"),
        (r"{Barnes \& Noble} AND 山田, 太郎", "Barnes & Noble and 山田"),
        ("King, Jr., Martin and A B and C D", "King et al."),
    ],
)
def test_names(tmp_path, author, short):
    assert listed(tmp_path, f"author = {{{author}}}, title = {{T}}")[0] == short


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        (r"From \$5 to \$6, or $7 and $8", "From $5 to $6, or $7 and $8"),
        (r"A \textit{b} {\em c} \LaTeX{} \{d\} e\_f \#1", "A b c LaTeX {d} e_f #1"),
        (r"``Quoted''---[a](b) <script>x</script>", "“Quoted”—[a](b) <script>x</script>"),
        (r"The $F_1$ score for $p<q$", "The F1 score for p<q"),
    ],
)
def test_a_title_stays_text_but_for_its_formulas(tmp_path, title, shown):
    entry = listed(tmp_path, f"author = {{A}}, title = {{{title}}}, url = {{javascript:go()}}")[1]
    assert text_of(entry) == f"A (n.d.). {shown}. javascript:go()" and "<a" not in entry


def test_a_part_takes_what_it_lacks_from_its_whole(tmp_path):
    whole = "@proceedings{b, title = {Tests}, year = 2001, editor = {Ed Itor}}"
    entry = listed(tmp_path, "author = {A B}, title = {T}, crossref = {b}", whole)[1]
    assert text_of(entry) == "B, A. (2001). T. Tests."


@pytest.mark.parametrize(
    ("bib", "message"),
    [
        ("\n@misc{a, title = {T}\n year = 1}", "references.bib, line 2: in this entry, syntax"),
        ("\n\n@misc{b, title = {T{}}\n@misc{a, title = {U}}", "references.bib, line 3: "),
        ("@misc{a,\njournal = jot}", "undefined string in line 2: jot"),
        ("\n@misc{a, title = {T}}", 'references.bib, line 2: "a" cannot be cited: it needs'),
        ("@misc{a, title = {T}, author = {a, b, c, d}}", 'line 1: "a" cannot be cited: Too many'),
        ("@misc{a, title = {T}}\n@misc{A, title = {U}}", "names another work too, on line 2"),
        ("@misc{b, title = {T}}", 'index.md, line 3: "a" is not in'),
    ],
)
def test_a_bad_file_is_named_with_its_line(tmp_path, bib, message):
    done = build(tmp_path, {"index.md": '# Hi\n\n{{ cite("a") }}\n\n{{ bibliography() }}'}, bib)
    assert done.exit_code == 2 and message in done.stderr, done.stderr


def test_a_scenario_reads_the_list_as_the_reader_does_and_a_comment_cites_nothing(tmp_path):
    scenario = (
        "def run(pages): return {'has': 'Drug and Test' in pages['works.md'].partition('Works')[2]}"
    )
    pages = {
        "a.md": "# A\n\n{% claim s.has %}It is listed.{% endclaim %}",
        "works.md": "# Works\n\n{{ bibliography() }}",
        "z.md": "# Z\n\n{{ cite('body') }} <!-- {{ cite('One:2003/a') }} -->",
    }
    done = build(write(tmp_path, {"scenarios/s.py": scenario}), pages)
    assert done.exit_code == 0, done.stderr
    assert not any(b"Berg" in content for content in contents(tmp_path / "site").values())


def test_a_citation_may_name_its_pages(tmp_path):
    page = '{{ cite("body", page=7) }}; {{ cite("body", aside=true, page="98-104") }}.\n\n'
    assert build(tmp_path, {"index.md": page + "{{ bibliography() }}"}).exit_code == 0
    text = text_of((tmp_path / "site/index.html").read_text("utf-8"))
    assert "Agency (2020, p. 7); Food, Drug and Test Agency 2020, pp. 98–104." in text
    done = build(tmp_path, {"index.md": '{{ cite("body", page="up 86%") }}'})
    assert 'line 1: "up 86%" is no page' in done.stderr


@pytest.mark.parametrize(
    ("fields", "venue"),
    [
        ("publisher = {Press}, edition = 2", "Press, 2nd edition"),
        ("publisher = {Press}, edition = {12}", "Press, 12th edition"),
        ("publisher = {Press}, edition = {Third}", "Press, Third edition"),
        ("publisher = {Press}, edition = {2nd edn}", "Press, 2nd edn"),
        ("booktitle = {Essays}, publisher = {Press}, pages = {1--9}", "Essays, 1–9, Press"),
        ("publisher = {Press}, edition = {2e éd.}", "Press, 2e éd"),
        ("publisher = {Press}, edition = 2, volume = 3", "Press, 2nd edition, volume 3"),
        ("publisher = {Press}, series = {Monographs}, number = 53", "Press, Monographs 53"),
        ("journal = {Notes}, publisher = {Press}", "Notes"),
    ],
)
def test_a_book_has_its_edition_and_publisher(tmp_path, fields, venue):
    _, entry = listed(tmp_path, f"author = {{Body}}, title = {{A}}, year = 2001, {fields}")
    assert text_of(entry) == f"Body (2001). A. {venue}."
