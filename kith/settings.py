"""Django's settings, from the environment and the data folder. See docs/settings.md."""

import os
from email.utils import formataddr
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from kith import options
from kith.installation import Installation
from kith.options import option

django_stubs_ext.monkeypatch()

_installation = Installation.locate()
DATA_DIR = _installation.folder
_installation.read_settings()

# Kith's own settings

_host, _port = _installation.served_address()
BASE_URL = option("KITH_BASE_URL", options.origin_of(_host, _port), options.origin)
ENGINES = option("KITH_ENGINES", "ddgs", options.items)
MODEL = option("KITH_MODEL", "Xenova/all-MiniLM-L6-v2", str)
FETCH_NETWORKS = option("KITH_FETCH_NETWORKS", "", options.networks)
FETCH_DELAY = option("KITH_FETCH_DELAY", "1", options.seconds)
RATE_LIMIT = option("KITH_RATE_LIMIT", "300", options.count)
PROXIES = option("KITH_PROXIES", "", options.networks)
IS_SCALED = options.is_scaled()
REDIS_URL = option("KITH_REDIS_URL", "", options.redis) if IS_SCALED else ""

# What the apps add to the API, doctor and websocket, named here so that this layer imports none

API_AUTH = "community.bearer.bearer_token"
API_ROUTERS = [
    "search.api.router",
    "community.api.router",
    "profiles.history.api.router",
    "profiles.finding.api.router",
    "profiles.export.api.router",
    "profiles.imports.api.router",
    "profiles.interests.api.router",
    "profiles.scouting.api.router",
]
DOCTOR_CHECKS = [
    "kith.doctor.address",
    "kith.doctor.data_folder",
    "kith.doctor.database",
    "kith.doctor.redis",
    "kith.doctor.worker",
    "kith.doctor.backups",
    "pages.doctor.sentence_model",
    "community.doctor.engines",
]
LIVE_WATCHES = {
    "notices": "community.live.NoticesWatch",
    "sites": "community.experts.live.SitesWatch",
    "feed": "profiles.scouting.live.FeedWatch",
    "import": "profiles.imports.live.ImportWatch",
    "interests": "profiles.interests.live.InterestsWatch",
    "results": "search.live.ResultsWatch",
}

# Django

DEBUG = False
SECRET_KEY = _installation.secret_key()
ROOT_URLCONF = "kith.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "kith",
    "pages",
    "community",
    "profiles",
    "search",
]

MIDDLEWARE = [
    "kith.compression.CompressionMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    # From here on they share a thread. Above, each of their hooks would be a trip to one.
    "django.middleware.security.SecurityMiddleware",
    "kith.middleware.ProtectiveHeadersMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "kith.middleware.RefusalMiddleware",
]

if IS_SCALED:
    _database = option("KITH_DATABASE_URL", "", options.postgresql)
    _database["ENGINE"] = "kith.backends.postgresql"
    _database["OPTIONS"] = {
        "connect_timeout": 5,
        "options": "-c jit=off",  # Compiling takes longer than any of Kith's queries.
        **_database.get("OPTIONS", {}),
        "application_name": f"kith {uuid4().hex[:8]}",  # By which a restore sees other processes
        "pool": {"min_size": 1, "max_size": 20, "timeout": 10, "reconnect_timeout": 3},
    }
    _cache = {"BACKEND": "kith.backends.cache.SharedCache", "LOCATION": REDIS_URL}
else:
    _database = {
        "ENGINE": "kith.backends.sqlite",
        "NAME": _installation.database,
        "OPTIONS": {
            # A deferred transaction fails at once, without waiting, if it turns into a write.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON;"
            ),
        },
    }
    _cache = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
DATABASES = {"default": _database}
CACHES = {"default": {**_cache, "OPTIONS": {"MAX_ENTRIES": 10_000}}}

# Each web process reads events from the database for its own sockets, so this layer serves both
# modes, and live updates do not depend on Redis.
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}

# A wheel carries these folders inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
ASSETS_DIR = _package if (_package / "templates").exists() else _package.parent

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "kith.context.ways_to_sign_in",
            ],
        },
    }
]
FORM_RENDERER = "kith.forms.FormRenderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_USE_MANIFEST = False

# Security

ALLOWED_HOSTS = [split_domain_port(urlsplit(BASE_URL).netloc)[0], "localhost", "127.0.0.1", "[::1]"]
if _host in options.EVERY_INTERFACE and not os.environ.get("KITH_BASE_URL"):
    # Colleagues may know this machine by any name. Links never come from the Host header.
    ALLOWED_HOSTS = ["*"]
CSRF_TRUSTED_ORIGINS = [BASE_URL]
_is_https = BASE_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _is_https
# Only a trusted proxy can say that a request came over HTTPS. Without one this would loop.
SECURE_SSL_REDIRECT = _is_https and bool(PROXIES)
SECURE_SSL_HOST = urlsplit(BASE_URL).netloc
SECURE_REDIRECT_EXEMPT = ["^health$"]
SECURE_HSTS_SECONDS = 60 * 60 * 24 * 365 if _is_https else 0
# They ask for HSTS on every subdomain, for ever. That is for the domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Cookies ignore the port, so Django's default names would collide with other apps on the host.
SESSION_COOKIE_NAME = "kith_session"
SESSION_ENGINE = "kith.sessions"
SESSION_COOKIE_AGE = 60 * 60 * 24 * 60
CSRF_COOKIE_NAME = "kith_csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 2**20
UPLOAD_LIMITS = {"/imports/": 2**30}  # The paths to which members may send more

# Members

AUTH_USER_MODEL = "community.Member"
AUTHENTICATION_BACKENDS = ["community.accounts.MemberBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ["UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword"]
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "search:home"
ACCOUNT_ADAPTER = "community.accounts.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGOUT_REDIRECT_URL = LOGIN_URL
# A whole class may sign in at once from one address.
ACCOUNT_RATE_LIMITS = {"login": "300/m/ip", "login_failed": "60/m/ip,5/5m/key"}
ACCOUNT_FORMS = {
    "login": "community.accounts.SignInForm",
    "change_password": "community.accounts.ChangePasswordForm",
}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_SIGNUP_REDIRECT_URL = "search:welcome"
ACCOUNT_UNIQUE_EMAIL = False  # Addresses are not verified, so they identify nobody.

# Single sign-on is optional

OIDC_ISSUER = option("KITH_OIDC_ISSUER", "", str)
OIDC_COMMUNITIES = option("KITH_OIDC_COMMUNITIES", "", options.items)
PASSWORDS = option("KITH_PASSWORDS", "on", options.switch)
_provider = {
    "provider_id": "sso",
    "name": "Single sign-on",
    "client_id": option("KITH_OIDC_CLIENT_ID", "", str),
    "secret": option("KITH_OIDC_SECRET", "", str),
    "settings": {"server_url": OIDC_ISSUER, "oauth_pkce_enabled": True},
}
if (OIDC_ISSUER or not PASSWORDS) and not (OIDC_ISSUER and _provider["client_id"]):
    raise ImproperlyConfigured(
        "Single sign-on needs KITH_OIDC_ISSUER and KITH_OIDC_CLIENT_ID, "
        "and KITH_PASSWORDS=off needs single sign-on."
    )
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider] if OIDC_ISSUER else []}}
SOCIALACCOUNT_ADAPTER = "community.single_sign_on.SingleSignOnAdapter"
# By a link: the content security policy lets no form lead to another site.
SOCIALACCOUNT_LOGIN_ON_GET = True
SOCIALACCOUNT_QUERY_EMAIL = True
ACCOUNT_DEFAULT_HTTP_PROTOCOL = urlsplit(BASE_URL).scheme

# Mail is optional

_mail = option("KITH_EMAIL_URL", "dummymail://", environ.Env.email_url_config)
globals().update(_mail)
SENDS_MAIL = not _mail["EMAIL_BACKEND"].endswith("dummy.EmailBackend")
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = option(
    "KITH_EMAIL_FROM", formataddr(("Kith", f"kith@{urlsplit(BASE_URL).hostname}")), str
)

# Celery. Jobs are rows (kith.jobs), so the broker need not remember anything.

WORKER_THREADS = 6
CELERY_IMPORTS = [
    "kith.tasks",
    "pages.tasks",
    "pages.index.tasks",
    "community.tasks",
    "community.experts.tasks",
    "community.recommending.tasks",
    "community.rendezvous.tasks",
    "profiles.history.tasks",
    "profiles.finding.tasks",
    "profiles.imports.tasks",
    "profiles.interests.tasks",
    "profiles.scouting.tasks",
]
CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"global_keyprefix": "kith:", "socket_connect_timeout": 2, "interval_max": 2}
    if IS_SCALED
    else {"polling_interval": 0.03}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # However long Redis is away
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# The dispatcher bounds the work in flight. A second bound here only adds waiting.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "kith.logs.DiscreetFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "psycopg.pool": {"level": "ERROR"},
        # These quote the addresses and queries that they work on.
        **{
            name: {"handlers": [], "propagate": False, "level": "CRITICAL"}
            for name in ["aiohttp", "courlan", "ddgs", "htmldate", "primp", "pypdf", "trafilatura"]
        },
    },
}
