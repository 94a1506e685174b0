package dev.inlay.writer.column;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/** How files name their writer. Other readers parse this form, and tell faulty writers by it. */
public final class CreatedBy {
    public static final String TEXT = text();

    private CreatedBy() {}

    /** Sources outside a git clone have no commit, and a repackaged jar may have lost the build's properties. */
    private static String text() {
        Properties build = new Properties();
        try (InputStream in = CreatedBy.class.getResourceAsStream("build.properties")) {
            if (in != null) {
                build.load(in);
            }
        } catch (IOException e) {
            build.clear();
        }
        // "unknown" is as long as a commit's short hash, so a file's size does not depend on where Inlay was built.
        String commit = build.getProperty("commit", "");
        return "inlay version " + build.getProperty("version", "0.0.0") + " (build "
                + (commit.matches("[0-9a-f]{7}") ? commit : "unknown") + ")";
    }
}
