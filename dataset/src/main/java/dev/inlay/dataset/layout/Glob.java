package dev.inlay.dataset.layout;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;

/** A pattern of keys, matched name by name so that folders that cannot match are never listed. */
public final class Glob {
    /** An empty one stands for {@code **}: any number of names, none too. */
    private final List<Optional<PathMatcher>> names = new ArrayList<>();

    private final String pattern;
    private final boolean takesUnderscores;

    /** @throws IllegalArgumentException if the pattern is malformed */
    public Glob(String pattern) {
        this(pattern, false);
    }

    private Glob(String pattern, boolean takesUnderscores) {
        this.pattern = pattern;
        this.takesUnderscores = takesUnderscores;
        try {
            for (String name : pattern.split("/+", 0)) {
                names.add(
                        name.equals("**")
                                ? Optional.empty()
                                : Optional.of(FileSystems.getDefault().getPathMatcher("glob:" + name)));
            }
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("'" + pattern + "' is not a glob: " + e.getDescription(), e);
        }
    }

    /** The length of the folders before the first wildcard, with their last {@code /}; -1 without a wildcard. */
    public static int fixedPart(String pattern) {
        for (int i = 0; i < pattern.length(); i++) {
            if ("*?[{".indexOf(pattern.charAt(i)) >= 0) {
                return pattern.lastIndexOf('/', i) + 1;
            }
        }
        return -1;
    }

    /** The same pattern, for which a file is not hidden by a leading underscore. */
    public Glob withUnderscores() {
        return new Glob(pattern, true);
    }

    /** Whether a file that matches is wanted though its name hides it. The match of a folder above it is not enough. */
    boolean reveals(String file) {
        String name = FolderNames.nameOf(file);
        return takesUnderscores
                && name.startsWith("_")
                && names.get(names.size() - 1)
                        .filter(last -> last.matches(Path.of(name)))
                        .isPresent();
    }

    boolean mayMatchBelow(String folder) {
        return !positionsAfter(folder).isEmpty();
    }

    /** A file matches if it does itself, or a folder above it. */
    boolean matches(String file) {
        return positionsAfter(file).get(names.size());
    }

    private BitSet positionsAfter(String key) {
        BitSet positions = new BitSet();
        reach(positions, 0);
        for (String name : key.split("/", 0)) {
            if (positions.get(names.size())) {
                break;
            }
            BitSet next = new BitSet();
            for (int at = positions.nextSetBit(0); at >= 0; at = positions.nextSetBit(at + 1)) {
                if (names.get(at).isEmpty()) {
                    reach(next, at);
                } else if (names.get(at).get().matches(Path.of(name))) {
                    reach(next, at + 1);
                }
            }
            positions = next;
        }
        return positions;
    }

    private void reach(BitSet positions, int first) {
        int last = first;
        while (last < names.size() && names.get(last).isEmpty()) {
            last++;
        }
        positions.set(first, last + 1);
    }
}
