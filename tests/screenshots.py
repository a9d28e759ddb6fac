"""Remake the pictures in docs/images from the real window, on a virtual display."""

import io
import itertools
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from PySide6.QtCore import QBuffer, QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider
from pyvirtualdisplay import Display

from driver import LEFT, Driver, application
from eigenscope.workflow import cache
from eigenscope.workflow.lab import NAMES

FOLDER = Path(__file__).parents[1] / "docs" / "images"
ARROW = np.array([(0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14)])
SAMPLES = {"tunnel": "road-tunnel", "curvature": "building", "simplify": "building"}
FRAME_MILLISECONDS, PAUSE_MILLISECONDS = 90, 800


def grab(driver):
    buffer = QBuffer()
    driver.idle().window.grab().save(buffer, "BMP")
    return Image.open(io.BytesIO(buffer.data().data())).convert("RGB")


def film(driver, widget, points):
    """A frame for each point of a drag, with the pointer drawn in."""
    QTest.mouseMove(widget, points[0])
    QTest.mousePress(widget, LEFT, pos=points[0])
    frames = []
    for point in points:
        QTest.qWait(15)
        QTest.mouseMove(widget, point)
        frames.append(grab(driver))
        outline = ARROW + widget.mapTo(driver.window, point).toTuple()
        ImageDraw.Draw(frames[-1]).polygon(outline.ravel().tolist(), "black", "white")
    QTest.mouseRelease(widget, LEFT, pos=points[-1])
    return frames


def film_a_point(driver):
    driver.choose("sample", "classic-0").workspace.set_params(points=16, noise=8, threshold=10)
    driver.idle()
    plot, xy = driver.view.picture, driver.result.points.xy
    start = xy[xy[:, 0].argmax()]
    places = (QPointF(*at) for at in np.linspace(start, (start[0], xy[:, 1].min()), 18))
    points = [plot.canvas.mapFromScene(plot.box.mapViewToScene(at)) for at in places]
    return film(driver, plot.canvas.viewport(), points)


def film_a_slider(driver, lab, name, shares):
    driver.trigger(f"lab.{lab}")
    if lab in SAMPLES:
        driver.choose("sample", SAMPLES[lab])
    slider = driver.find(name, QSlider)
    points: list[QPoint] = [driver.slider_point(slider, share) for share in shares]
    return film(driver, slider, points)


def save_animation(driver):
    scenes = [
        film_a_point(driver),
        film_a_slider(driver, "curvature", "radius", np.linspace(0.2, 0.55, 6)),
        film_a_slider(driver, "image", "components", np.arange(8) / 63),
    ]
    frames, durations = [], []
    for scene in scenes:
        # One palette to a scene, so that only what moves is stored.
        palette = Image.fromarray(np.vstack(scene[:: len(scene) - 1])).quantize(255, kmeans=1000)
        frames += [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in scene]
        each = FRAME_MILLISECONDS * len(scenes[0]) // len(scene)
        durations += [*itertools.repeat(each, len(scene) - 1), PAUSE_MILLISECONDS]
    frames[0].save(FOLDER / "drag.gif", append_images=frames[1:], duration=durations, loop=0)


def main():
    FOLDER.mkdir(exist_ok=True)
    with Display(size=(1920, 1080), color_depth=24), application(theme="light"):
        for lab in NAMES:
            driver = Driver(lab, sample=SAMPLES.get(lab)).idle()
            cache.forget()
            driver.trigger("recompute")  # so that the time shown is not that of loading kernels
            grab(driver).save(FOLDER / f"{lab}.png", optimize=True)
            driver.close()
        driver = Driver().idle()
        save_animation(driver)
        driver.close()


if __name__ == "__main__":
    main()
