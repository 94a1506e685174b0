package dev.inlay.http;

import static dev.inlay.http.LoopbackServer.redirect;
import static dev.inlay.http.LoopbackServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.inlay.io.InputFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class CredentialsTest {
    private static final String SECRET = "s3cr3t";

    private static final HttpOptions OPTIONS =
            HttpOptions.defaults().withHeader("Authorization", SECRET).withHeader("X-Api-Key", SECRET);

    private final byte[] content = HttpInputFileTest.noise(HttpInputFile.TAIL + 10);
    private final LoopbackServer origin = new LoopbackServer(content);
    private final LoopbackServer other = new LoopbackServer(content);

    CredentialsTest() throws IOException {}

    @AfterEach
    void stop() {
        origin.close();
        other.close();
    }

    private void assertReads(InputFile file) throws IOException {
        byte[] read = new byte[10];
        file.read(0, read, 0, 10);
        assertThat(content).startsWith(read);
    }

    private static void assertKeepsTheSecret(String reason, ThrowingCallable failing) {
        StringWriter trace = new StringWriter();
        catchThrowable(failing).printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString()).contains(reason).doesNotContain(SECRET);
    }

    @Test
    void credentialsFollowARedirectWithinTheirOrigin() throws IOException {
        origin.faults.addAll(List.of(redirect("moved/a b"), redirect("?v=2")));
        assertReads(HttpInputFile.open(origin.url(), OPTIONS));
        assertThat(origin.targets)
                .containsExactly("/file.parquet", "/moved/a%20b", "/moved/a%20b?v=2", "/moved/a%20b?v=2");
        assertThat(origin.sent("X-Api-Key")).containsOnly(SECRET);
    }

    @Test
    void credentialsFollowNoRedirectToAnotherPortNorComeBackFromIt() throws IOException {
        origin.faults.add(redirect(other.url()));
        other.faults.add(redirect(origin.url()));
        assertReads(HttpInputFile.open(origin.url() + "?signature=" + SECRET, OPTIONS));
        assertThat(origin.sent("Authorization")).containsExactly(SECRET, "-", "-");
        assertThat(other.targets).containsExactly("/file.parquet");
        assertThat(other.requests.get(0).entrySet().toString()).doesNotContain(SECRET);
    }

    @Test
    void credentialsFollowNoRedirectToAnotherHostName() throws IOException {
        origin.faults.add(redirect(origin.url().replace("127.0.0.1", "localhost")));
        assertReads(HttpInputFile.open(origin.url().replace("//", "//me:p%40ss@")));
        assertThat(origin.sent("Authorization")).containsExactly("Basic bWU6cEBzcw==", "-", "-");
    }

    @Test
    void asksTheFirstUrlAgainOnceARedirectHasExpired() throws IOException {
        origin.faults.addAll(List.of(redirect(other.url() + "?1"), redirect(other.url() + "?2")));
        InputFile file = HttpInputFile.open(origin.url(), OPTIONS);
        other.faults.add(status(403));
        assertReads(file);
        assertReads(file);
        assertThat(other.targets)
                .extracting(target -> target.split("\\?", -1)[1])
                .containsExactly("1", "1", "2", "2");
        assertThat(origin.sent("Authorization")).containsExactly(SECRET, SECRET);
        assertThat(other.sent("Authorization")).containsOnly("-");
    }

    @Test
    void refusesAClientThatWouldPassCredentialsOn() {
        HttpClient following = HttpClient.newBuilder()
                .followRedirects(HttpClient.Redirect.NORMAL)
                .build();
        assertThatThrownBy(() -> OPTIONS.withClient(following)).hasMessageContaining("Redirect.NEVER");
        HttpClient cookies =
                HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
        origin.faults.add(redirect(other.url()));
        assertThatThrownBy(() -> HttpInputFile.open(origin.url(), OPTIONS.withClient(cookies)))
                .hasMessageContaining("cookies");
        assertThat(other.requests).isEmpty();
    }

    @Test
    void noMessageHoldsACredentialOrASignature() throws IOException {
        String url =
                origin.url().replace("//", "//me:" + SECRET + "@") + ";id=" + SECRET + "?sig=" + SECRET + "#" + SECRET;
        assertThat(HttpInputFile.open(url, OPTIONS).name())
                .isEqualTo(origin.url())
                .isEqualTo(HttpInputFile.nameOf(url));
        List<HttpHandler> faults = new ArrayList<>(
                List.of(status(401), status(404), redirect("ftp://127.0.0.1/" + SECRET), redirect("/^" + SECRET)));
        for (HttpHandler fault : faults) {
            origin.faults.add(fault);
            assertKeepsTheSecret(origin.url(), () -> HttpInputFile.open(url, OPTIONS));
        }
        origin.faults.addAll(Collections.nCopies(11, redirect("/again?" + SECRET)));
        assertKeepsTheSecret("more than 10 times", () -> HttpInputFile.open(url, OPTIONS));
        assertKeepsTheSecret("malformed", () -> HttpInputFile.open(url + " "));
        assertKeepsTheSecret("not of the form", () -> HttpInputFile.open(URI.create(url.replace("http", "ftp"))));
        assertKeepsTheSecret("header", () -> OPTIONS.withHeader("Authorization", SECRET + "\n"));
    }

    @Test
    void readsOverTlsAndFollowsNoRedirectOutOfIt(@TempDir Path folder) throws Exception {
        SSLContext tls = selfSigned(folder.resolve("keys.p12"));
        HttpsServer https = HttpsServer.create();
        https.setHttpsConfigurator(new HttpsConfigurator(tls));
        try (LoopbackServer secure = new LoopbackServer(content, https)) {
            String url = secure.url().replace("http", "https");
            HttpOptions trusting =
                    OPTIONS.withClient(HttpClient.newBuilder().sslContext(tls).build());
            assertReads(HttpInputFile.open(url, trusting));
            assertKeepsTheSecret("is not trusted", () -> HttpInputFile.open(url, OPTIONS));
            secure.faults.add(redirect(other.url()));
            assertKeepsTheSecret("from https to http", () -> HttpInputFile.open(url, trusting));
            assertThat(other.requests).isEmpty();
        }
    }

    private static SSLContext selfSigned(Path file) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", file.toString()));
        command.addAll(List.of(
                "-genkeypair -keyalg EC -storepass dummy1 -dname CN=test -ext san=ip:127.0.0.1".split(" ", -1)));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        char[] password = "dummy1".toCharArray();
        KeyStore store = KeyStore.getInstance(file.toFile(), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return tls;
    }
}
