"""Chinese labels in the PNG files. It needs a font that has them, which `.ci/run` installs."""

import os
import subprocess

import pytest
from inputs import CONFIG_SWEEP


@pytest.fixture
def draw(bench_diff, tmp_path):
    """Returns the warnings and the summary chart of one run of a workload with this name."""

    def run(content, *options, system_fonts=True):
        sample = CONFIG_SWEEP.read_text()
        start = sample.index("中文散文")
        line = sample[start : sample.index("接受率", start)]
        (tmp_path / "run.txt").write_text(line.replace("中文散文", content))
        environment = dict(os.environ)
        if not system_fonts:
            (tmp_path / "no-fonts").mkdir(exist_ok=True)
            config = tmp_path / "fonts.conf"
            config.write_text(f"<fontconfig><dir>{tmp_path / 'no-fonts'}</dir></fontconfig>")
            environment["FONTCONFIG_FILE"] = str(config)
        command = [bench_diff, tmp_path / "run.txt", "--png", tmp_path, *options]
        result = subprocess.run(command, env=environment, check=True, capture_output=True)
        return result.stderr.decode(), (tmp_path / "summary.png").read_bytes()

    return run


def test_an_installed_font_draws_the_characters(draw):
    (warnings, prose), (_, other) = draw("中文散文"), draw("重复结构")
    assert warnings == "" and prose != other


def test_without_a_font_they_are_boxes_and_a_warning_names_the_remedy(draw):
    warnings, boxes = draw("中文散文", system_fonts=False)
    assert "中散文" in warnings and "--font FILE" in warnings
    assert boxes == draw("重复结构", system_fonts=False)[1]


def test_a_given_font_draws_the_characters(draw):
    fonts = subprocess.check_output(["fc-list", "--format", "%{file}\n", ":lang=zh"], text=True)
    option = ["--font", fonts.splitlines()[0]]
    warnings, code = draw("Python代码", *option, system_fonts=False)
    assert warnings == "" and code != draw("Python输出", *option, system_fonts=False)[1]
