"""The keyless default: a library that reads the result pages of several engines."""

from pages.engines import errors
from pages.engines.adapter import Found, LibraryAdapter, Query, text_at

# Named, because the library's own choice puts two encyclopedias ahead of the web.
_BACKENDS = "duckduckgo,yahoo,startpage"
_BACKEND_WITH_SAFE_SEARCH = "startpage"
# Where a language's code is not also that of its main country.
_COUNTRIES = {
    "ar": "xa", "cs": "cz", "da": "dk", "el": "gr", "en": "us", "et": "ee", "he": "il", "hi": "in",
    "ja": "jp", "ko": "kr", "pt": "br", "sv": "se", "uk": "ua", "vi": "vn", "zh": "cn",
}  # fmt: skip


class Ddgs(LibraryAdapter):
    label = "ddgs"
    damages_addresses = True  # It undoes percent-encoding.

    def search(self, query: Query) -> list[Found]:
        import ddgs
        from ddgs.exceptions import DDGSException, TimeoutException

        language = query.bare_language or "en"
        is_strict = query.safe_search == "strict"
        try:
            results = ddgs.DDGS(timeout=4).text(
                query.text,
                region=f"{_COUNTRIES.get(language, language)}-{language}",
                safesearch="on" if is_strict else query.safe_search,
                timelimit=query.time_range[:1] or None,
                page=query.page,
                max_results=None,  # A limit would drop results that no later page brings back.
                backend=_BACKEND_WITH_SAFE_SEARCH if is_strict else _BACKENDS,
            )
        except TimeoutException:
            raise errors.EngineError(errors.TOO_SLOW) from None
        except DDGSException as error:
            if str(error) != "No results found.":
                raise errors.EngineError(errors.UNREACHABLE) from None
            if query.page > 1:
                return []
            raise errors.EmptyOrBlockedError("It found nothing, or is being blocked.") from None
        return [
            Found(text_at(item, "href"), text_at(item, "title"), text_at(item, "body"))
            for item in results
        ]


ADAPTER = Ddgs
