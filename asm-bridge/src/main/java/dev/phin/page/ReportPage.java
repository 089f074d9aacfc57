package dev.phin.page;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;

/** The report of {@code optimize}, {@code shrink} or {@code check} as a page. */
public final class ReportPage {
    private ReportPage() {}

    /** What the file is to hold: the JSON, or a page if its name says so. The page draws the JSON, so they agree. */
    public static String textFor(Path file, String json, String invocation) throws IOException {
        if (!file.toString().matches("(?is).*\\.html?")) {
            return json;
        }
        // The JSON itself leaves the command out, so that it is the same however Phin was started.
        // The plugins call this without Jackson on their class path.
        StringBuilder data = new StringBuilder("{\"invocation\": \"");
        invocation.chars().forEach(c -> data.append("\\u").append(HexFormat.of().toHexDigits((char) c)));
        data.append("\",").append(json, json.indexOf('{') + 1, json.length());
        return Page.assemble(ReportPage.class, "report", data.toString(), "", "report.js");
    }
}
