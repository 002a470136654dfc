package dev.tarn.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Result;
import dev.tarn.Tarn;
import dev.tarn.internal.vector.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** Gives a test class headless Chromium and an empty lake, on which it starts the explorer. Screenshots are left in {@code target/screenshots}. */
abstract class InBrowser {
    static final Path ROOT = Path.of(System.getProperty("tarn.root"));
    static final String MARKUP = "<img src=x onerror=\"document.title='run'\"><b>bold</b>";

    static Tarn tarn;
    static Explorer explorer;
    static ChromeDriver browser;

    @BeforeAll
    static void startBrowser(@TempDir Path lake) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Servers.program("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--window-size=1280,960",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(Servers.program("chromedriver").toFile())
                        .build(),
                options);
        tarn = Tarn.open(lake);
    }

    @AfterAll
    static void stop() {
        if (explorer != null) {
            explorer.close();
        }
        if (tarn != null) {
            tarn.close();
        }
        if (browser != null) {
            browser.quit();
        }
        explorer = null;
        tarn = null;
        browser = null;
    }

    @AfterEach
    void nothingFailedOrWasBlocked() {
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
                .noneMatch(entry -> entry.getLevel().equals(Level.SEVERE));
    }

    static List<String> column(String sql) {
        try (Result result = tarn.query(sql)) {
            return result.stream().map(row -> row.getString(0)).toList();
        }
    }

    static String figure(String sql) {
        return String.format(Locale.ROOT, "%,d", Long.valueOf(column(sql).get(0)));
    }

    static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    static List<String> texts(String selector) {
        List<?> found = (List<?>) browser.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector);
        return found.stream().map(String::valueOf).toList();
    }

    static void await(BooleanSupplier condition) {
        for (Instant deadline = Instant.now().plusSeconds(30);
                !condition.getAsBoolean();
                LockSupport.parkNanos(50_000_000)) {
            assertThat(Instant.now()).as(() -> find("body").getText()).isBefore(deadline);
        }
    }

    static void photograph(String name) throws IOException {
        Path directory = Files.createDirectories(ROOT.resolve("samples/explorer/target/screenshots"));
        Files.write(directory.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
    }
}
