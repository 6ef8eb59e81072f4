"""The pronouns by which a character is spoken of."""

from typing import Literal, get_args

Pronouns = Literal["she", "he", "they", "it"]

# A sentence is written for "they". Each word has its forms in the order of `Pronouns`.
_FORMS = {
    "they": ("she", "he", "they", "it"),
    "them": ("her", "him", "them", "it"),
    "their": ("her", "his", "their", "its"),
    "themself": ("herself", "himself", "themself", "itself"),
    "are": ("is", "is", "are", "is"),
    "were": ("was", "was", "were", "was"),
    "have": ("has", "has", "have", "has"),
    "s": ("s", "s", "", "s"),
    "es": ("es", "es", "", "es"),
}
_WORDS = {
    pronouns: {
        spelt(word): spelt(forms[place])
        for word, forms in _FORMS.items()
        for spelt in (str.lower, str.capitalize)
    }
    for place, pronouns in enumerate(get_args(Pronouns))
}


def with_pronouns(pronouns: Pronouns, sentence: str, /, **values: object) -> str:
    """Fill in a sentence such as "{They} master{s} {themself}".

    The sentence must be a constant. Give names, and anything else that a user typed, as `values`.
    """
    return sentence.format(**_WORDS[pronouns], **values)
