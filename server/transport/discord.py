"""Posting one message to a webhook in Discord's format, and reading its reply."""

import asyncio
import logging
from http import HTTPStatus
from math import isfinite
from typing import Literal, NamedTuple

import httpx

TIMEOUT_SECONDS = 10.0

_LONGEST_WAIT = 3_600.0
_SUPPRESS_EMBEDS = 1 << 2
_TRY_AGAIN = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS}
_BAD_MESSAGE = {HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE}

# At lower levels these log each request's address.
for _name in ("httpx", "httpcore"):
    logging.getLogger(_name).setLevel(logging.WARNING)


class Reply(NamedTuple):
    """No problem quotes the address, or the reply's body, which might."""

    outcome: Literal["posted", "try_again", "bad_message", "bad_address"]
    wait: float = 0  # seconds before the next request, if the rate limit asks for any
    problem: str | None = None


def new_client() -> httpx.AsyncClient:
    return httpx.AsyncClient(follow_redirects=False, timeout=TIMEOUT_SECONDS)


async def post(client: httpx.AsyncClient, address: str, text: str) -> Reply:
    message = {"content": text, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
    try:
        # Without `wait`, Discord answers before it has saved the message, and reports no failure.
        url = httpx.URL(address).copy_set_param("wait", "true")
        async with (
            asyncio.timeout(TIMEOUT_SECONDS),
            client.stream("POST", url, json=message) as response,
        ):
            return _reply(response)
    except (TimeoutError, httpx.TimeoutException):
        return Reply("try_again", problem="It did not answer in time.")
    except httpx.HTTPError:
        return Reply("try_again", problem="It cannot be reached.")
    except (httpx.InvalidURL, UnicodeError):
        return Reply("bad_address", problem="Its address is not a valid one.")


def _reply(response: httpx.Response) -> Reply:
    status, headers = response.status_code, response.headers
    wait = _seconds(headers.get("Retry-After"))
    if headers.get("X-RateLimit-Remaining") == "0":
        wait = max(wait, _seconds(headers.get("X-RateLimit-Reset-After")))
    answer = f"It answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
    if response.is_success:
        return Reply("posted", wait)
    if status in _TRY_AGAIN or response.is_server_error:
        return Reply("try_again", wait, f"{answer}.")
    if response.is_redirect:
        return Reply("bad_address", problem=f"{answer}, and redirects are not followed.")
    return Reply("bad_message" if status in _BAD_MESSAGE else "bad_address", wait, f"{answer}.")


def _seconds(header: str | None) -> float:
    try:
        seconds = float(header or 0)
    except ValueError:
        return 0
    return min(max(seconds, 0), _LONGEST_WAIT) if isfinite(seconds) else 0
