package dev.inlay.text;

import java.io.IOException;
import java.io.InputStream;

/**
 * A file of JSON objects: one after another, or in an array. A long array is cut at its commas into shorter ones, so
 * that each block is JSON by itself.
 */
final class JsonFile extends TextFile {
    private static final int MAX_VALUES_IN_BLOCK = 1 << 20;

    private int maxRecords;
    private boolean endsInArray;

    JsonFile(InputStream text, String name, TextSettings options) throws IOException {
        super(text, name, options);
    }

    @Override
    boolean next(InputBlock block, int columns) throws IOException {
        maxRecords = Math.max(1, MAX_VALUES_IN_BLOCK / Math.max(1, columns));
        if (!blocks.next(block, BlockReader.BYTES, this::lastEnd)) {
            return false;
        }
        if (endsInArray) {
            block.bytes[block.length - 1] = ']';
            blocks.unread((byte) '[');
        }
        return true;
    }

    private int lastEnd(InputBlock block, boolean last) {
        byte[] bytes = block.bytes;
        int length = block.length;
        int end = 0;
        int records = 0;
        int depth = 0;
        boolean inArray = false;
        for (int at = 0; at < length && records < maxRecords; at++) {
            byte b = bytes[at];
            if (b == '"') {
                at = closingQuote(bytes, at, length);
            } else if (b == '{' || b == '[') {
                inArray = depth++ == 0 ? b == '[' : inArray;
            } else if (((b == '}' || b == ']') && --depth <= 0) || (b == ',' && depth == 1 && inArray)) {
                end = at + 1;
                records++;
            }
        }
        boolean whole = last && records < maxRecords;
        endsInArray = !whole && end > 0 && bytes[end - 1] == ',';
        return whole ? length : end;
    }

    private static int closingQuote(byte[] bytes, int open, int length) {
        int at = open;
        int backslashes;
        do {
            at = Ascii.indexOf(bytes, at + 1, length, '"');
            backslashes = 0;
            while (bytes[at - 1 - backslashes] == '\\') {
                backslashes++;
            }
        } while (at < length && backslashes % 2 == 1);
        return at;
    }

    @Override
    Parser newParser() {
        return new JsonRecords(name, options);
    }
}
