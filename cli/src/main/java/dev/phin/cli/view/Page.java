package dev.phin.cli.view;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.commons.text.translate.CharSequenceTranslator;
import org.apache.commons.text.translate.JavaUnicodeEscaper;

/** One self-contained page. Its data is JSON, which its scripts only ever turn into text nodes. */
final class Page {
    /** Leaves nothing in JSON that could end its element, or that UTF-8 cannot hold. */
    private static final CharSequenceTranslator INERT =
            JavaUnicodeEscaper.between('<', '<').with(JavaUnicodeEscaper.above('~'));

    private Page() {}

    /** Joins {@code NAME.html}, {@code NAME.css}, the data and the scripts. */
    static String assemble(String name, String json, String extraMarkup, String... scripts) throws IOException {
        StringBuilder code = new StringBuilder(resource("page.js"));
        for (String script : scripts) {
            code.append(resource(script));
        }
        return """
                <!doctype html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval' blob:">
                <title>Phin</title>
                <style>
                %s%s</style>
                <body>
                <noscript>This page needs JavaScript.</noscript>
                %s<script id="data" type="application/json">%s</script>
                %s<script>
                %s</script>
                </html>
                """.formatted(
                        resource("page.css"),
                        resource(name + ".css"),
                        resource(name + ".html"),
                        INERT.translate(json),
                        extraMarkup,
                        code);
    }

    static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
