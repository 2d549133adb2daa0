"""The package is what the notebooks export, and its layers import one way."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import frechet_warp as fw

ROOT = Path(__file__).parent.parent
LAYERS = ["core", "spaces", "regression", "extrema", "warping", "data", "plots", "theory", "demo"]


def modules(root):
    return {
        file.relative_to(root): file.read_text(encoding="utf-8")
        for file in (root / "frechet_warp").rglob("*.py")
    }


def test_the_package_is_what_the_notebooks_export(tmp_path):
    shutil.copytree(ROOT / "nbs", tmp_path / "nbs")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for file in [*ROOT.glob("frechet_warp/**/__init__.py"), ROOT / "frechet_warp/__main__.py"]:
        (tmp_path / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, tmp_path / file.relative_to(ROOT))
    subprocess.run([Path(sys.executable).with_name("nbdev-export")], cwd=tmp_path, check=True)
    exported, committed = modules(tmp_path), modules(ROOT)
    assert [name for name in exported | committed if exported.get(name) != committed.get(name)] == [], (
        "run: make export"
    )


def test_layers_import_only_from_those_before_them():
    upward = []
    for name, source in modules(ROOT).items():
        imported = [
            node.module.split(".")[0]
            for node in ast.walk(ast.parse(source))
            if isinstance(node, ast.ImportFrom) and node.level == 2
        ]
        upward += [(name, layer) for layer in imported if LAYERS.index(layer) > LAYERS.index(name.parts[1])]
    assert upward == []


def test_every_public_name_has_a_docstring():
    assert len(fw.__all__) > 40 and [name for name in fw.__all__ if not getattr(fw, name).__doc__] == []


def test_importing_loads_no_heavy_library():
    code = "import sys, frechet_warp; print(sorted({'pandas', 'matplotlib', 'numba'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_demo(tmp_path):
    printed = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-m", "frechet_warp"], cwd=tmp_path, encoding="utf-8"
    )
    assert "Japan" in printed and "CC BY 3.0 IGO" in printed
    assert len(list(tmp_path.glob("demo_output/*.png"))) == 3
