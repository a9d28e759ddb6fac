"""Visit every lab of an installed Eigenscope, in Chinese: `python tour.py INSTALL_FOLDER`."""

import sys
from pathlib import Path

from driver import Driver, application


def main(site):
    with application(language="zh_CN"):
        import eigenscope
        import eigenscope_app
        import eigenscope_resources
        from eigenscope.workflow.lab import NAMES

        for package in eigenscope, eigenscope_app, eigenscope_resources:
            assert Path(package.__file__).is_relative_to(site), package.__file__
        driver = Driver()
        for name in NAMES:
            # The scan labs keep the cloud on screen, and a garden is rightly no tunnel.
            driver.trigger(f"lab.{name}").choose("sample", driver.workspace.lab.sample().name)
            assert driver.result is not None and driver.result.metrics, driver.workspace.outcome
            assert not driver.window.docks.lesson.lesson.title.isascii()
            assert not driver.window.banner.isVisible(), driver.window.banner.label.text()
        assert not driver.workspace.lab.title.isascii()
        driver.close()
    print(f"All {len(NAMES)} labs ran from {site}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
