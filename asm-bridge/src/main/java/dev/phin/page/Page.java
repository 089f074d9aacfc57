package dev.phin.page;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Objects;

/** One self-contained page. Its data is JSON, which its scripts only ever turn into text nodes. */
public final class Page {
    private Page() {}

    /** Joins {@code NAME.html}, {@code NAME.css}, the data and the scripts. The files are resources of the owner. */
    public static String assemble(Class<?> owner, String name, String json, String extraMarkup, String... scripts)
            throws IOException {
        StringBuilder code = new StringBuilder(resource(Page.class, "page.js"));
        for (String script : scripts) {
            code.append(resource(owner, script));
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
                        resource(Page.class, "page.css"),
                        resource(owner, name + ".css"),
                        resource(owner, name + ".html"),
                        inert(json),
                        extraMarkup,
                        code);
    }

    /** Leaves nothing in JSON that could end its element, or that UTF-8 cannot hold. */
    private static StringBuilder inert(String json) {
        StringBuilder inert = new StringBuilder(json.length());
        for (int i = 0; i < json.length(); i++) {
            char c = json.charAt(i);
            if (c == '<' || c > '~') {
                inert.append("\\u").append(HexFormat.of().withUpperCase().toHexDigits(c));
            } else {
                inert.append(c);
            }
        }
        return inert;
    }

    public static String resource(Class<?> owner, String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
