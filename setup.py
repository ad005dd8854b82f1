"""Pass the facts in settings.ini to setuptools."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup


def lines(value: str) -> list[str]:
    return [line for line in value.splitlines() if line]


settings = ConfigParser()
settings.read(Path(__file__).with_name("settings.ini"), encoding="utf-8")
package = settings["charlm"]

setup(
    packages=find_packages(include=["charlm", "charlm.*"]),
    package_data={"charlm": ["py.typed"]},
    keywords=package["keywords"].split(),
    classifiers=lines(package["classifiers"]),
    install_requires=lines(package["requirements"]),
    extras_require={name: lines(value) for name, value in settings["extras"].items()},
    entry_points={"console_scripts": lines(package["console_scripts"])},
)
