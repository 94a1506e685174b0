package dev.inlay.cli.convert;

/**
 * A value to show to the user, and where it stands.
 *
 * @param value in quotes, and cut short
 */
record Example(String value, String file, long line) {
    Example(byte[] bytes, int from, int to, String file, long line) {
        this(Misfit.shown(bytes, from, to), file, line);
    }

    String unquoted() {
        return value.substring(1, value.length() - 1);
    }

    @Override
    public String toString() {
        return value + " in line " + line + " of " + file;
    }
}
