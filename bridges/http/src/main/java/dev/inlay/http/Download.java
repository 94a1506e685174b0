package dev.inlay.http;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.io.InputFile;
import dev.inlay.io.RemoteInputFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.file.Path;

/** The copy of a file that cannot be read in parts. It comes from one answer, and so is of one version. */
record Download(String name, InputFile copy) implements InputFile {
    /** @param reason why the file is not read in parts */
    static Download of(String name, HttpResponse<InputStream> answer, HttpOptions options, String reason)
            throws IOException {
        Limited body = new Limited(
                answer.body(), Math.max(options.maxDownloadBytes, RemoteInputFile.TAIL), name + ": " + reason);
        body.check(HttpInputFile.contentLength(answer));
        Path folder = Path.of(System.getProperty("java.io.tmpdir"));
        return new Download(name, InputFile.spool(body, MemoryBudget.shared(), folder));
    }

    @Override
    public long length() throws IOException {
        return copy.length();
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int length) throws IOException {
        copy.read(position, buffer, offset, length);
    }

    @Override
    public void close() throws IOException {
        copy.close();
    }

    /** A body need not state its length, and need not end. */
    private static final class Limited extends InputStream {
        private final InputStream body;
        private final long limit;
        private final String reason;
        private long count;

        Limited(InputStream body, long limit, String reason) {
            this.body = body;
            this.limit = limit;
            this.reason = reason;
        }

        void check(long bytes) {
            if (bytes > limit) {
                throw new LimitExceededException(reason + ", and the file has more than the " + limit
                        + " bytes that may be downloaded whole;"
                        + " download it first, or raise the limit with HttpOptions.withMaxDownloadBytes");
            }
        }

        @Override
        public int read() throws IOException {
            int next = body.read();
            count += next < 0 ? 0 : 1;
            check(count);
            return next;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int read = body.read(buffer, offset, length);
            count += Math.max(0, read);
            check(count);
            return read;
        }
    }
}
