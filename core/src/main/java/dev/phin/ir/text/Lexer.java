package dev.phin.ir.text;

/** A place in IR text. After each token it skips blanks and a comment, but never the end of a line. */
final class Lexer {
    private final String text;
    private int at;

    Lexer(String text) {
        this.text = text.startsWith("\ufeff") ? text.substring(1) : text;
        skipBlanks();
    }

    int position() {
        return at;
    }

    void returnTo(int position) {
        at = position;
    }

    /** The next character, or a line feed at the end of the text. */
    char peek() {
        return charAt(at);
    }

    boolean atLineEnd() {
        return peek() == '\n' || peek() == '\r';
    }

    /** Moves on to the next token, on whichever line; false if there is none. */
    boolean skipBlankLines() {
        while (at < text.length() && atLineEnd()) {
            advanceTo(at + 1);
        }
        return at < text.length();
    }

    void endLine() {
        if (!atLineEnd()) {
            throw expected("the end of the line");
        }
    }

    boolean accept(char c) {
        if (peek() != c) {
            return false;
        }
        advanceTo(at + 1);
        return true;
    }

    void expect(char c) {
        if (!accept(c)) {
            throw expected("'" + c + "'");
        }
    }

    /** Is this word next, and not as the start of a name? */
    boolean sees(String keyword) {
        char after = charAt(at + keyword.length());
        return text.startsWith(keyword, at) && !Syntax.isNameChar(after) && "(.:".indexOf(after) < 0;
    }

    boolean accept(String keyword) {
        if (!sees(keyword)) {
            return false;
        }
        advanceTo(at + keyword.length());
        return true;
    }

    void expect(String keyword) {
        if (!accept(keyword)) {
            throw expected("'" + keyword + "'");
        }
    }

    /** A value's name, an operation or a number; empty if something else is next. */
    String word() {
        int start = at;
        int end = at;
        while (Syntax.isValueChar(charAt(end)) || ".+-".indexOf(charAt(end)) >= 0) {
            end++;
        }
        advanceTo(end);
        return text.substring(start, end);
    }

    int integer(String what, int min, int max) {
        int start = at;
        try {
            long value = Long.parseLong(word());
            if (value < min || value > max) {
                throw error(start, what + " must be from " + min + " to " + max);
            }
            return (int) value;
        } catch (NumberFormatException e) {
            at = start;
            throw expected(what);
        }
    }

    /** The name of a class or member, plain or quoted. */
    String name(String what) {
        if (peek() == '"') {
            return string();
        }
        int start = at;
        int end = at;
        while (Syntax.isNameChar(charAt(end))) {
            end++;
        }
        if (end == start) {
            throw expected(what);
        }
        advanceTo(end);
        return text.substring(start, end);
    }

    /** A field or method descriptor, plain or quoted. */
    String descriptor() {
        int start = at;
        if (peek() == '"') {
            return checkedDescriptor(string(), start);
        }
        int end = descriptorEnd(text, start, true);
        if (end < 0) {
            throw expected("a descriptor, such as I, [Ljava/lang/String; or (IJ)V");
        }
        advanceTo(end);
        return text.substring(start, end);
    }

    String checkedDescriptor(String descriptor, int position) {
        if (descriptorEnd(descriptor, 0, false) != descriptor.length()) {
            throw error(position, Syntax.quote(descriptor) + " is not a descriptor");
        }
        return descriptor;
    }

    String string() {
        int start = at;
        if (peek() != '"') {
            throw expected("a string");
        }
        StringBuilder value = new StringBuilder();
        for (at++; peek() != '"'; at++) {
            if (atLineEnd()) {
                throw error(start, "this string does not end on its line");
            }
            if (peek() == '\ufffd') {
                throw error(at, "this character is not in UTF-8; save the file as that, or write \\uXXXX");
            }
            value.append(peek() == '\\' ? escape() : peek());
        }
        advanceTo(at + 1);
        return value.toString();
    }

    SyntaxException expected(String what) {
        int end = at + 1;
        while (end < at + 40 && Syntax.isNameChar(peek()) && Syntax.isNameChar(charAt(end))) {
            end++;
        }
        String found = at == text.length()
                ? "the end of the file"
                : atLineEnd() ? "the end of the line" : Syntax.quote(text.substring(at, end));
        return error(at, "expected " + what + ", found " + found);
    }

    SyntaxException error(int position, String problem) {
        int line = 1;
        int lineStart = 0;
        for (int i = 0; i < position; i++) {
            if (text.charAt(i) == '\n' || (text.charAt(i) == '\r' && charAt(i + 1) != '\n')) {
                line++;
                lineStart = i + 1;
            }
        }
        return new SyntaxException(line, position - lineStart + 1, problem);
    }

    private char escape() {
        int start = at++;
        int simple = "\"\\nrt".indexOf(peek());
        if (simple >= 0) {
            return "\"\\\n\r\t".charAt(simple);
        }
        int code = peek() == 'u' ? 0 : -1;
        for (int i = 0; i < 4 && code >= 0; i++) {
            code = code << 4 | Character.digit(charAt(++at), 16);
        }
        if (code < 0) {
            throw error(start, "unknown escape; there are \\\", \\\\, \\n, \\r, \\t and \\uXXXX");
        }
        return (char) code;
    }

    private static int descriptorEnd(String text, int start, boolean plain) {
        if (!text.startsWith("(", start)) {
            return fieldDescriptorEnd(text, start, plain);
        }
        int at = start + 1;
        while (at >= 0 && !text.startsWith(")", at)) {
            at = fieldDescriptorEnd(text, at, plain);
        }
        return at < 0 ? at : text.startsWith("V", at + 1) ? at + 2 : fieldDescriptorEnd(text, at + 1, plain);
    }

    private static int fieldDescriptorEnd(String text, int start, boolean plain) {
        int at = start;
        while (text.startsWith("[", at)) {
            at++;
        }
        if (!text.startsWith("L", at)) {
            return at < text.length() && "ZBCSIJFD".indexOf(text.charAt(at)) >= 0 ? at + 1 : -1;
        }
        int end = at + 1;
        while (end < text.length() && (plain ? Syntax.isNameChar(text.charAt(end)) : isInName(text.charAt(end)))) {
            end++;
        }
        return end > at + 1 && text.startsWith(";", end) ? end + 1 : -1;
    }

    private static boolean isInName(char c) {
        return c != ';' && c != '[';
    }

    private char charAt(int index) {
        return index < text.length() ? text.charAt(index) : '\n';
    }

    private void advanceTo(int position) {
        at = position;
        skipBlanks();
    }

    private void skipBlanks() {
        while (peek() == ' ' || peek() == '\t' || peek() == '\u00a0') {
            at++;
        }
        if (peek() == ';') {
            while (!atLineEnd()) {
                at++;
            }
        }
    }
}
