"""What languages are called."""

LANGUAGES = {"en": "English", "es": "Spanish", "fr": "French"}

_OTHERS = dict(
    pair.split(":")
    for pair in """
    af:Afrikaans am:Amharic ar:Arabic ary:Arabic arz:Arabic az:Azerbaijani be:Belarusian bg:Bulgarian
    bn:Bengali br:Breton bs:Bosnian ca:Catalan cs:Czech cy:Welsh da:Danish de:German el:Greek eo:Esperanto
    et:Estonian eu:Basque fa:Persian fi:Finnish ga:Irish gl:Galician grc:Greek gu:Gujarati ha:Hausa
    hbo:Hebrew he:Hebrew hi:Hindi hr:Croatian hu:Hungarian hy:Armenian id:Indonesian is:Icelandic it:Italian
    ja:Japanese ka:Georgian kk:Kazakh km:Khmer kn:Kannada ko:Korean la:Latin lt:Lithuanian lv:Latvian
    mk:Macedonian ml:Malayalam mr:Marathi ms:Malay my:Burmese ne:Nepali nl:Dutch nn:Norwegian no:Norwegian
    oc:Occitan pa:Punjabi pl:Polish pt:Portuguese ro:Romanian ru:Russian sk:Slovak sl:Slovene sq:Albanian
    sr:Serbian sv:Swedish sw:Swahili ta:Tamil te:Telugu th:Thai tl:Tagalog tr:Turkish uk:Ukrainian ur:Urdu
    uz:Uzbek vi:Vietnamese wuu:Chinese yo:Yoruba yue:Chinese zh:Chinese zu:Zulu
    """.split()  # noqa: SIM905
)


def language_name(code: str) -> str:
    return LANGUAGES.get(code) or _OTHERS.get(code) or "another language"
