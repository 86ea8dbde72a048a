"""The page that `inspect --html` writes, as a browser draws it."""

import html
import json
import re
from pathlib import Path

from support import onnxcc
from support.data import small_network
from support.program import execute, save_model

MARKUP = '</script><img id="injected" src=x><!--'


def test_the_page_draws_every_step_and_buffer():
    model, _ = small_network()
    model.graph.node[0].name = MARKUP
    facts = json.loads(onnxcc("inspect", save_model(model), "--html", "m.html", "--json").stdout)
    assert not re.search(r"https?:|\bhref\b", Path("m.html").read_text())

    browser = ["chromium", "--headless", "--no-sandbox", "--disable-background-networking"]
    profile = f"--user-data-dir={Path.cwd()}/profile"
    page = execute(*browser, profile, "--dump-dom", Path("m.html").resolve().as_uri()).stdout
    drawn = page.split("<script")[0]
    assert drawn.count('<g class="step"') == drawn.count("<tr data-step") == len(facts["steps"])
    assert drawn.count('<rect class="buffer"') == len(facts["buffers"]) > 0
    assert drawn.count('<path class="edge"') > len(facts["steps"]) and "NaN" not in drawn
    assert "<img" not in page and html.escape(MARKUP, quote=False) in drawn
