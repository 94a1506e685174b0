package dev.inlay.http;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;

/** URLs may hold a password or a signature, so no exception here quotes one, as the JDK's do. */
final class Urls {
    private static final int LAST_PORT = 65_535;

    private Urls() {}

    static URI parse(String url) {
        try {
            return checked(new URI(url));
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("The URL is malformed: " + e.getReason() + " at index " + e.getIndex());
        }
    }

    static URI checked(URI url) {
        if (!String.valueOf(url.getScheme()).matches("(?i)https?")
                || url.getHost() == null
                || url.getPort() > LAST_PORT) {
            throw new IllegalArgumentException("The URL is not of the form http(s)://host[:port]/path");
        }
        return url;
    }

    /** Where a {@code Location} header leads. Spaces are not allowed in one, but servers do send them. */
    static URI resolve(URI base, String location) {
        // URI.resolve would drop the last name of the path before a bare query.
        String reference = (location.startsWith("?") ? base.getRawPath() : "") + location.replace(" ", "%20");
        try {
            return checked(base.resolve(new URI(reference)));
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("The URL is malformed: " + e.getReason());
        }
    }

    static boolean isSecure(URI url) {
        return url.getScheme().equalsIgnoreCase("https");
    }

    /** The scheme, host and port, in one spelling. */
    static String origin(URI url) {
        boolean usualPort = url.getPort() < 0 || url.getPort() == (isSecure(url) ? 443 : 80);
        return (url.getScheme() + "://" + url.getHost()).toLowerCase(Locale.ROOT)
                + (usualPort ? "" : ":" + url.getPort());
    }

    /** The URL without its user, password, path parameters, query and fragment. */
    static String name(URI url) {
        return origin(url) + url.getRawPath().replaceAll(";[^/]*", "");
    }
}
