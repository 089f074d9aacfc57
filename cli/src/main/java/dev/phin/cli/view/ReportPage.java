package dev.phin.cli.view;

import java.io.IOException;

/** The report of {@code optimize}, {@code shrink} or {@code check} as a page. */
public final class ReportPage {
    private ReportPage() {}

    /** The page draws the JSON report, so the two cannot disagree. */
    public static String of(String json) throws IOException {
        return Page.assemble("report", json, "", "report.js");
    }
}
