package dev.phin.it.inspect;

import dev.phin.it.rig.Needs;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.json.JsonFactory;

/** Headless Chromium, through the few WebDriver commands that the tests need. It can reach no host. */
final class Browser implements AutoCloseable {
    private static final String STARTED = "started successfully on port ";
    private static final String ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Process driver;
    private String url;

    /** Skips the tests if there is no browser. */
    Browser() throws IOException, InterruptedException {
        boolean present = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(folder -> new File(folder, "chromedriver").canExecute());

        Needs.require(present, "chromedriver is not on the PATH");
        driver = new ProcessBuilder("chromedriver", "--port=0")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        BufferedReader lines = driver.inputReader();
        String line =
                lines.lines().filter(it -> it.contains(STARTED)).findFirst().orElseThrow();
        url = "http://127.0.0.1:" + line.substring(line.indexOf(STARTED)).replaceAll("\\D", "") + "/session";
        String sandbox = System.getProperty("user.name").equals("root") ? "\"--no-sandbox\"," : "";
        try {
            url += "/" + post("", "sessionId", """
                    {"capabilities": {"alwaysMatch": {
                      "timeouts": {"implicit": 30000}, "goog:loggingPrefs": {"browser": "SEVERE"},
                      "goog:chromeOptions": {"args": [%s
                        "--headless", "--window-size=1366,768", "--disable-gpu", "--disable-quic", "--no-first-run",
                        "--disable-background-networking", "--disable-component-update", "--disable-sync",
                        "--disable-dev-shm-usage", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]}}}}
                    """.formatted(sandbox));
        } catch (IOException e) {
            driver.destroy();
            throw e;
        }
    }

    void open(Path page) throws IOException, InterruptedException {
        post("/url", "value", "{\"url\": " + quote(page.toUri().toString()) + "}");
    }

    /** The value of a JavaScript expression, as text. */
    String evaluate(String expression) throws IOException, InterruptedException {
        return post(
                "/execute/sync",
                "value",
                "{\"args\": [], \"script\": " + quote("return String(" + expression + ")") + "}");
    }

    /** The text of each element that matches. */
    List<String> texts(String selector) throws IOException, InterruptedException {
        return evaluate("[...document.querySelectorAll(" + quote(selector) + ")].map(it => it.textContent).join('\\n')")
                .lines()
                .toList();
    }

    /** Waits for an element, and returns its path in the protocol. */
    String await(String selector) throws IOException, InterruptedException {
        return "/element/"
                + post("/element", ELEMENT, "{\"using\": \"css selector\", \"value\": " + quote(selector) + "}");
    }

    void click(String selector) throws IOException, InterruptedException {
        post(await(selector) + "/click", "value", "{}");
    }

    void type(String selector, String keys) throws IOException, InterruptedException {
        post(await(selector) + "/value", "value", "{\"text\": " + quote(keys) + "}");
    }

    /** The first error that the console has shown since the last call, or null. */
    String error() throws IOException, InterruptedException {
        return post("/se/log", "message", "{\"type\": \"browser\"}");
    }

    void screenshot(Path file) throws IOException, InterruptedException {
        Files.write(file, Base64.getDecoder().decode(send("GET", "/screenshot", "value", "")));
    }

    private String post(String path, String field, String body) throws IOException, InterruptedException {
        return send("POST", path, field, body);
    }

    private String send(String method, String path, String field, String body)
            throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Duration.ofMinutes(3))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException(path + " " + body + ": " + response.body());
        }
        try (JsonParser json = new JsonFactory().createParser(ObjectReadContext.empty(), response.body())) {
            while (json.nextToken() != null) {
                if (json.hasToken(JsonToken.VALUE_STRING) && field.equals(json.currentName())) {
                    return json.getString();
                }
            }
        }
        return null;
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, quoted);
        return quoted.append('"').toString();
    }

    @Override
    public void close() throws IOException, InterruptedException {
        try {
            send("DELETE", "", "value", "");
        } finally {
            driver.destroy();
        }
    }
}
