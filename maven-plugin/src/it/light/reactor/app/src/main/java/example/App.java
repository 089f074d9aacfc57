package example;

public class App {
    public static void main(String[] args) {
        String[] unused = args;
        Main.main(args);
    }
}
