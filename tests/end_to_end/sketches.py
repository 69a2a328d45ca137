"""Uses the sketch page as a person does: by mouse and keys, and through files."""

import json
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from programs import ROOT, lissom, trajectory

PAGE = ROOT / "analysis" / "lissom" / "sketch" / "index.html"

# [m] A bar of 2 by 0.4, anticlockwise.
BAR = [(-1, -0.2), (1, -0.2), (1, 0.2), (-1, 0.2)]


class Sketcher:
    """Places are in metres."""

    def __init__(self, page):
        self.page = page

    def pixels(self, places):
        return self.page.evaluate(
            """(places) => {
              const {left, top} = View.canvas.getBoundingClientRect();
              return places.map(View.toPixels).map(([x, y]) => [left + x, top + y]);
            }""",
            [[float(x), float(y)] for x, y in places],
        )

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, *places, count=1):
        for pixel in self.pixels(places):
            self.page.mouse.click(*pixel, click_count=count)

    def drag(self, *places):
        first, *others = self.pixels(places)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for pixel in others:
            self.page.mouse.move(*pixel)
        self.page.mouse.up()

    def polygon(self, corners):
        self.keys("p")
        self.click(*corners, corners[0])

    def circle(self, center, radius):
        """Four points, with the handles that make arcs to within 0.03%."""
        self.keys("p")
        for x, y in [(1, 0), (0, 1), (-1, 0), (0, -1)]:
            at = np.add(center, np.multiply(radius, (x, y)))
            self.drag(at, at + 0.5523 * radius * np.array([-y, x]))
        self.click(np.add(center, (radius, 0)))

    def press(self, name):
        self.page.get_by_role("button", name=name).click()

    def type(self, field, value):
        box = self.page.locator(f'[data-field="{field}"]')
        box.fill(str(value))
        box.blur()

    def text(self, name):
        return self.page.inner_text(f"#{name}")

    def figures(self, name):
        """The numbers of one of the figures at the side."""
        words = self.text(name).replace(",", "").replace("°", "").split()
        return [float(word) for word in words if word[-1].isascii() and word[-1].isdigit()]

    def colour(self, place):
        return self.page.evaluate(
            """async (place) => {
              await new Promise(requestAnimationFrame);
              return [...Marks.pen.getImageData(...View.toPixels(place), 1, 1).data].slice(0, 3);
            }""",
            list(place),
        )

    def choose(self, button, path):
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files(path)

    def load(self, button, path):
        """Returns the page's answer."""
        self.choose(button, path)
        self.page.wait_for_selector("#notice")
        return self.text("notice p")

    def download(self, button):
        with self.page.expect_download() as download:
            self.press(button)
        path = Path(download.value.suggested_filename)
        download.value.save_as(path)
        return path

    def saved(self):
        return json.loads(self.download("Save").read_text())

    def export(self):
        """Returns the unpacked folder."""
        path = self.download("Export design")
        with zipfile.ZipFile(path) as archive:
            archive.extractall()
        return Path(path.stem)

    def draw_gull(self):
        """Half of a bird with a hole in its breast, mirrored, with the suggested layout."""
        self.keys("m", "p")
        self.drag((0, 0.34), (0.1, 0.34))
        self.drag((0.26, 0.18), (0.36, 0.18))
        self.drag((0.66, 0.3), (0.84, 0.3))
        self.drag((1.04, 0.08), (1.02, -0.02))
        self.drag((0.5, -0.08), (0.3, -0.12))
        self.drag((0, -0.48), (-0.18, -0.48))
        self.keys("m")
        self.circle((0, -0.06), 0.11)
        self.press("Use it")


@contextmanager
def sketcher(browser, path=PAGE, size=(1200, 700)):
    """A fresh page, which must throw nothing and ask for nothing but its own files."""
    page = browser.new_page(viewport={"width": size[0], "height": size[1]})
    faults = []
    own = (Path(path).resolve().parent.as_uri(), "data:", "blob:")
    page.on("pageerror", lambda fault: faults.append(fault))
    page.on("requestfailed", lambda fault: faults.append(fault))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request))
    page.goto(Path(path).resolve().as_uri())
    yield Sketcher(page)
    page.close()
    assert faults == []


def mesh_of(folder):
    """Meshes an export by the command that the page gives."""
    lissom("run", folder / "design.yaml", "-o", "mesh", "--overwrite")
    (path,) = Path("mesh/inputs").glob("generated-*.msh")
    return path


def matter_of(folder):
    """Lissom's own body: its nodes, its triangles and the nodes' masses."""
    lissom("run", folder / "design.yaml", "time.steps=0", "-o", "rest", "--overwrite")
    with trajectory("rest") as file:
        return (
            file["fields/nodes/position"][0].astype(float),
            file["constants/elements/connectivity"][()],
            file["constants/nodes/mass"][()],
        )


def areas_of(nodes, triangles):
    a, b = (nodes[triangles[:, k]] - nodes[triangles[:, 0]] for k in (1, 2))
    return (a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) / 2
