"""Hands the metadata of settings.ini to setuptools; the rest is in pyproject.toml."""

from configparser import ConfigParser

from setuptools import setup

config = ConfigParser(default_section="none")  # so that [extras] inherits nothing
config.read("settings.ini", encoding="utf-8")
settings = config["DEFAULT"]

setup(
    author=settings["author"],
    license_expression=settings["license"],
    keywords=settings["keywords"],
    classifiers=settings["classifiers"].strip().splitlines(),
    install_requires=settings["requirements"].split(),
    extras_require={name: wanted.split() for name, wanted in config["extras"].items()},
)
