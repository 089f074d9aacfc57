package dev.phin.page;

import java.io.IOException;
import java.nio.file.Path;

/** The report of {@code optimize}, {@code shrink} or {@code check} as a page. */
public final class ReportPage {
    private ReportPage() {}

    /** What the file is to hold: the JSON, or a page if its name says so. The page draws the JSON, so they agree. */
    public static String textFor(Path file, String json) throws IOException {
        boolean isPage = file.toString().matches("(?is).*\\.html?");
        return isPage ? Page.assemble(ReportPage.class, "report", json, "", "report.js") : json;
    }
}
