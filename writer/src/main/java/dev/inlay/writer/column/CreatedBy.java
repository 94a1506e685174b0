package dev.inlay.writer.column;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/** How files name their writer. Other readers parse this form, and tell faulty writers by it. */
final class CreatedBy {
    /** As long as a commit's short hash, so that a file's size does not depend on where Inlay was built. */
    private static final String UNKNOWN = "unknown";

    static final String TEXT = "inlay version 0.1.0 (build " + commit() + ")";

    private CreatedBy() {}

    /** Sources outside a git clone have no commit, and a repackaged jar may have lost the resource. */
    private static String commit() {
        Properties build = new Properties();
        try (InputStream in = CreatedBy.class.getResourceAsStream("build.properties")) {
            if (in != null) {
                build.load(in);
            }
        } catch (IOException e) {
            return UNKNOWN;
        }
        String commit = build.getProperty("commit", "");
        return commit.matches("[0-9a-f]{7}") ? commit : UNKNOWN;
    }
}
