"""English words and Latin-script names, from the glosses of CC-CEDICT."""

import re
from collections import Counter

from .lexicon import Entry, read_cedict

MIN_LISTED_LENGTH = 3


def translations() -> dict[str, str]:
    """Common Chinese words of two characters, each with a short English gloss."""
    glosses = ((word, gloss.removeprefix("to ")) for word, _, gloss in read_cedict() if len(word) == 2)
    matches = ((word, re.match(r"([a-z]+( [a-z]+){0,2})($|/|;| \()", gloss)) for word, gloss in glosses)
    return {word: match[1] for word, match in matches if match}


def latin_names() -> list[list[str]]:
    """The parts of the names of people whose dates the dictionary gives."""
    pattern = re.compile(r"([A-Z][a-z]+(?: [A-Z][a-z]+){1,2}) \((?:c\. )?\d{4}")
    return [match[1].split() for _, _, gloss in read_cedict() if (match := pattern.match(gloss))]


def name_list() -> list[Entry]:
    """Given names and surnames, and those that the dictionary calls only a name."""
    glosses = "/".join(gloss for _, _, gloss in read_cedict())
    people = latin_names()
    classes = {
        "given": [parts[0] for parts in people],
        "surname": [parts[-1] for parts in people] + re.findall(r"surname ([A-Z][a-z]+)\b", glosses),
        "name": re.findall(r"\b([A-Z][a-z]+)(?=(?:(?:,| or) [A-Z][a-z]+)* \([\w ]*name\))", glosses),
    }
    entries = {(name, f"latin {kind} {len(name) > 3}") for kind, names in classes.items() for name in names}
    return sorted(entries)


def word_list() -> list[Entry]:
    """Common words, small and capitalised, in classes by length: a short match is often chance."""
    counts = Counter(word for _, _, gloss in read_cedict() for word in re.findall(r"\b[a-z]+\b(?!\d)", gloss))
    words = [word for word, count in counts.items() if count >= 4 and len(word) >= MIN_LISTED_LENGTH]
    small = [(word, f"english {min(len(word), 6)}") for word in words]
    return small + [(word.capitalize(), kind.replace(" ", " capitalised ")) for word, kind in small]
