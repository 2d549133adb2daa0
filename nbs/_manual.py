"""How the site shows each name. Run as a script, it adds the source pages to a built site and checks its links."""

import inspect
import re
import sys
from annotationlib import Format
from functools import cached_property
from html import escape
from html.parser import HTMLParser
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

import frechet_warp as fw
from frechet_warp._modidx import d as index

PACKAGE = Path(fw.__file__).parent
PUBLIC = {name: getattr(module, name) for module in (fw, fw.theory) for name in module.__all__}
BASES = fw.Space, fw.FlatSpace, fw.CurvedSpace
PROTOCOL = {*vars(fw.Space.__bases__[1]), "project", "vectors", "log", "exp"}


def exported(symbol):
    """The package's own copy of what a notebook has just defined."""
    name = inspect.unwrap(symbol).__name__
    modules = (module for module, names in index["syms"].items() if f"{module}.{name}" in names)
    found = [getattr(import_module(module), name) for module in modules]
    return next(item for item in found if item.__doc__ == symbol.__doc__ or len(found) == 1)


def source_link(item):
    item = inspect.unwrap(item)
    page = Path(inspect.getsourcefile(item)).relative_to(PACKAGE).with_suffix(".html")
    return f"[source](/source/{page.as_posix()}#line-{inspect.getsourcelines(item)[1]}){{.source}}"


def signature(name, item):
    parameters = inspect.signature(item, annotation_format=Format.STRING).parameters.values()
    shown = [one for one in parameters if one.name != "self" and not one.name.startswith("_")]
    text = inspect.Signature(shown).format(max_width=80 - len(name), quote_annotation_strings=False)
    return f"```python\n{name}{text}\n```"


def as_markdown(docstring):
    """A NumPy-style docstring, with each section as a list."""
    summary, *sections = re.split(r"^(\w+)\n-{3,}\n", docstring or "", flags=re.M)
    parts = [summary]
    for title, body in zip(sections[::2], sections[1::2]):
        entries = re.findall(r"^(\S.*?)(?: : (.*))?$((?:\n    .*)*)", body, re.M)
        items = (
            f"- **{name}**"
            + (f" (*{kind}*)" if kind else "")
            + (":" if text else "")
            + " ".join(text.split("\n   "))
            for name, kind, text in entries
        )
        parts.append(f"*{title}*\n\n" + "\n".join(items))
    return "\n\n".join(parts)


def members(cls):
    """The documented properties and methods of `cls` that users need, by name."""
    for name in dir(cls):
        member = inspect.getattr_static(cls, name)
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        is_ours = inspect.isfunction(function) and function.__module__.startswith("frechet_warp")
        is_wanted = not name.startswith("_") and (name not in PROTOCOL or cls in BASES)
        if (
            is_ours
            and is_wanted
            and "." in function.__qualname__
            and name not in ("get_params", "set_params")
        ):
            yield name, function, isinstance(member, property | cached_property)


def public_entry(name, item):
    parts = [f"### {name} {{#{name.lower()}}}", source_link(item)]
    if not (inspect.isclass(item) and issubclass(item, Warning)):
        parts.append(signature(name, item))
    parts.append(as_markdown(inspect.getdoc(item)))
    found = list(members(item)) if inspect.isclass(item) else []
    if properties := [
        f"- **{key}**: {inspect.getdoc(getter) or ''}" for key, getter, is_value in found if is_value
    ]:
        parts.append("*Properties*\n\n" + "\n".join(properties))
    for key, method, is_value in found:
        if not is_value:
            title = f"#### {name}.{key} {{#{name.lower()}.{key}}}"
            parts += [
                title,
                source_link(method),
                signature(key, method),
                as_markdown(inspect.getdoc(getattr(item, key))),
            ]
    return "\n\n".join(parts)


def internal_entry(name, item):
    """Folded away, with its code, so that it can be read beside the formula above it."""
    code = inspect.getsource(inspect.unwrap(getattr(item, "py_func", item)))
    link = source_link(getattr(item, "py_func", item))
    opening = f'<details id="{name.lower()}"><summary>The code of {name}</summary>'
    return f"{opening}\n\n{link}\n\n```python\n{code}```\n\n</details>"


class Renderer:
    """nbdev calls this for each exported name."""

    def __init__(self, symbol, **_):
        self.name = inspect.unwrap(symbol).__name__
        self.item = exported(symbol)

    def _repr_markdown_(self):
        return (public_entry if PUBLIC.get(self.name) is self.item else internal_entry)(self.name, self.item)

    def __repr__(self):
        return self.name


def local_links(cell):
    """nbdev calls this for each cell. Without a host, the links that it adds start with three slashes."""
    if cell.cell_type == "markdown":
        cell.source = cell.source.replace("](///", "](/")
    for data in (output.get("data", {}) for output in cell.get("outputs", [])):
        if "text/markdown" in data:
            data["text/markdown"] = "".join(data["text/markdown"]).replace("](///", "](/")


def write_sources(site):
    for file in PACKAGE.rglob("*.py"):
        formatter = HtmlFormatter(
            linenos="inline", lineanchors="line", noclasses=True, prestyles="white-space: pre-wrap"
        )
        code = highlight(file.read_text(encoding="utf-8"), PythonLexer(), formatter)
        page = site / "source" / file.relative_to(PACKAGE).with_suffix(".html")
        page.parent.mkdir(parents=True, exist_ok=True)
        head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        page.write_text(f"<!doctype html>{head}<title>{escape(file.name)}</title>{code}", encoding="utf-8")


class Page(HTMLParser):
    """The anchors and the local links of a built page, and what else is wrong with it."""

    def __init__(self, file):
        super().__init__()
        self.anchors = {""}
        self.links = []
        self.faults = []
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.anchors.add(attributes.get("id"))
        if tag == "img" and not attributes.get("alt"):
            self.faults.append("an image has no alternative text")
        if tag == "a" and not (link := urlsplit(attributes.get("href") or "")).scheme:
            self.links.append(link)

    def handle_data(self, text):
        if re.search(r"\]\([\w./]+\.(html|ipynb)", text):
            self.faults.append(f"a link shows as raw Markdown: {text.strip()[:60]}")


def faults(site):
    pages = {file.resolve(): Page(file) for file in site.rglob("*.html")}
    for file, page in pages.items():
        yield from (f"{file.name}: {fault}" for fault in page.faults)
        for link in page.links:
            folder = site if link.path.startswith("/") else file.parent
            target = (folder / unquote(link.path).lstrip("/")).resolve() if link.path else file
            if not target.exists() or (
                target in pages and unquote(link.fragment) not in pages[target].anchors
            ):
                yield f"{file.name}: {link.geturl()} leads nowhere"


if __name__ == "__main__":
    write_sources(Path(sys.argv[1]))
    sys.exit("\n".join(dict.fromkeys(faults(Path(sys.argv[1])))) or None)
