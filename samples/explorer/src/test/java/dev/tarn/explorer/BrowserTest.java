package dev.tarn.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Result;
import dev.tarn.Script;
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
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** Drives the explorer on the demo's lake in headless Chromium. Screenshots are left in {@code target/screenshots}. */
@Tag("slow")
class BrowserTest {
    private static final Path ROOT = Path.of(System.getProperty("tarn.root"));
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\"><b>bold</b>";
    private static final String VIEW = "section:not([hidden]) ";

    @TempDir
    static Path lake;

    private static Tarn tarn;
    private static Explorer explorer;
    private static ChromeDriver browser;

    @BeforeAll
    static void start() throws IOException {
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
        Script.of(Files.readString(ROOT.resolve("samples/shell/src/main/resources/dev/tarn/shell/demo.sql")))
                .statements()
                .forEach(tarn::execute);
        tarn.execute("INSERT INTO user_device VALUES (?, 'odd', ?, '20260301')", "o'brien", MARKUP);
        explorer = new Explorer(tarn, Names.USUAL, 0);
    }

    @AfterAll
    static void stop() {
        if (explorer != null) {
            explorer.close();
            tarn.close();
        }
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void open() {
        browser.get("about:blank");
        browser.get(explorer.address().toString());
        await(() -> !texts("#types label").isEmpty());
    }

    @AfterEach
    void nothingFailedOrWasBlocked() {
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
                .noneMatch(entry -> entry.getLevel().equals(Level.SEVERE));
    }

    @Test
    void searchesFiltersAndPages() throws IOException {
        String newest = "SELECT event_time FROM app_log WHERE device_id IN (%s) %s ORDER BY 1 DESC LIMIT 25 OFFSET %d";
        String all = "'device-7', 'device-1007', 'device-2007'";
        search("user-7");
        awaitTimes(newest.formatted(all, "", 0));
        assertThat(texts("#devices label")).containsExactly("device-1007ios", "device-2007web", "device-7android");
        assertThat(status())
                .matches("Events 1 to 25, and there are older ones · [\\d.,]+ ms · skipped 2\\d\\d of 22\\d files.*");
        find("#events li:nth-child(3) summary").click();
        assertThat(find("#events details[open] dl").getText()).contains("duration_ms");
        photograph("timeline");

        find("#older").click();
        awaitTimes(newest.formatted(all, "", 25));
        find("#newer").click();
        awaitTimes(newest.formatted(all, "", 0));

        find("[name=device][value=device-7]").click();
        find("[name=type][value=launch]").click();
        set("[name=to]", "2026-03-03T00:00");
        awaitTimes(
                newest.formatted("'device-1007', 'device-2007'", "AND event_type = 'launch' AND ds < '20260303'", 0));
        assertThat(find("#pager").isDisplayed()).isFalse();
    }

    @Test
    void unknownUserIsSaidToBe() {
        search("user-7");
        await(() -> !texts("#events li").isEmpty());
        search("' OR 1 = 1 --");
        await(() -> status().startsWith("No devices are known for “' OR 1 = 1 --”"));
        assertThat(texts("#events li")).isEmpty();
    }

    @Test
    void markupInTheLogStaysText() {
        tarn.execute(
                "INSERT INTO app_log VALUES (TIMESTAMP '2026-03-01 10:00:00', 'odd', ?, ?, 1, 'INFO', 'odd', '20260301')",
                MARKUP,
                MARKUP);
        try {
            search("o'brien");
            await(() -> texts("#events b").equals(List.of(MARKUP)));
            assertThat(texts("#events dd")).contains(MARKUP);
            showChart("trend");
            assertThat(texts(VIEW + "svg text")).contains(MARKUP);
            assertThat(browser.findElements(By.tagName("img"))).isEmpty();
            assertThat(browser.getTitle()).isEqualTo("Tarn log explorer");
        } finally {
            tarn.execute("DELETE FROM app_log WHERE device_id = 'odd'");
        }
    }

    @Test
    void drawsEventsOverTime() throws IOException {
        showChart("trend");
        assertThat(status()).startsWith(figure("SELECT count(*) FROM app_log") + " events");
        assertThat(texts(VIEW + "svg text")).contains("launch", "pay");
        photograph("trend");

        set(VIEW + "[name=unit]", "minute");
        await(() -> find(VIEW + "pre").getText().contains("\"minute\""));
        assertThat(status()).startsWith(figure("SELECT count(*) FROM app_log") + " events");
    }

    @Test
    void drawsAFunnel() throws IOException {
        showChart("funnel");
        set(VIEW + "label:nth-child(3) select", "view_item");
        await(() -> texts(VIEW + "svg text").contains("2. view_item"));
        String devices = "SELECT count(DISTINCT device_id) FROM app_log";
        assertThat(status())
                .startsWith(
                        "%s of %s devices".formatted(figure(devices + " WHERE event_type = 'pay'"), figure(devices)));
        assertThat(texts(VIEW + "svg text")).contains("1. launch", "4. pay");
        assertThat(find(VIEW + "pre").getText()).contains("window_funnel(?, ?");
        photograph("funnel");

        set(VIEW + "[name=minutes]", "0");
        await(() -> status().startsWith("0 of "));
    }

    @Test
    void drawsRetention() throws IOException {
        showChart("retention");
        String first = figure("SELECT count(DISTINCT device_id) FROM app_log WHERE ds = '20260301'");
        assertThat(texts(VIEW + "svg text")).contains("2026-03-01  (" + first + ")", "100%", "Day 13");
        photograph("retention");
    }

    @Test
    void retentionHasEveryCohortAndZeroForADayWithoutReturns() {
        tarn.execute("""
                INSERT INTO app_log SELECT TIMESTAMP '2026-01-01 10:00:00' + n * INTERVAL 1 DAY, 'once-' || n, 'launch', '/', 1, 'INFO', NULL, '20260101'
                FROM range(30) AS r(n)""");
        try {
            set("[name=to]", "2026-02-01T00:00");
            showChart("retention");
            List<String> labels = texts(VIEW + "svg text");
            assertThat(status()).startsWith("30 devices");
            assertThat(labels).filteredOn(label -> label.endsWith("  (1)")).hasSize(30);
            assertThat(labels).filteredOn("0%"::equals).hasSize(17 * 13 + 12 * 13 / 2);
        } finally {
            tarn.execute("DELETE FROM app_log WHERE ds = '20260101'");
        }
    }

    @Test
    void pathsCountEveryJourney() {
        showChart("paths");
        set(VIEW + "[name=by]", "page");
        await(() -> texts(VIEW + "[name=step] option").contains("/"));
        set(VIEW + "[name=step]", "/");
        await(() -> texts(VIEW + "svg text").containsAll(List.of("/", "(other)")));
        assertThat(status()).startsWith(figure("SELECT count(*) FROM app_log WHERE page = '/'") + " journeys");

        // What enters a node before the last depth leaves it, or ends there.
        assertThat(browser.executeScript("""
                const {links} = echarts.getInstanceByDom(document.querySelector(arguments[0])).getOption().series[0];
                const total = (end, node) => links.filter(link => link[end] === node).reduce((sum, link) => sum + link.value, 0);
                return links.map(link => link.source).filter(node => JSON.parse(node)[0] > 0 && total('source', node) !== total('target', node));
                """, VIEW + ".chart")).isEqualTo(List.of());
    }

    @Test
    void drawsPaths() throws IOException {
        showChart("paths");
        assertThat(texts(VIEW + "svg text")).contains("launch", "search", "view_item", "(end)");
        photograph("paths");

        set(VIEW + "[name=direction]", "before");
        set(VIEW + "[name=step]", "pay");
        await(() -> texts(VIEW + "svg text").containsAll(List.of("pay", "checkout"))
                && !texts(VIEW + "svg text").contains("(end)"));
        assertThat(status()).startsWith(figure("SELECT count(*) FROM app_log WHERE event_type = 'pay'") + " journeys");
    }

    private static void search(String user) {
        find("#user").clear();
        find("#user").sendKeys(user, Keys.ENTER);
    }

    private static void showChart(String view) {
        find("nav a[href='#" + view + "']").click();
        await(() -> !texts("[data-view=" + view + "][aria-busy=false] svg text").isEmpty());
    }

    private static void set(String selector, String value) {
        browser.executeScript(
                "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('change', {bubbles: true}))",
                find(selector),
                value);
    }

    private static void awaitTimes(String sql) {
        List<String> expected = column(sql);
        assertThat(expected).isNotEmpty();
        await(() -> texts("#events time").equals(expected));
    }

    private static List<String> column(String sql) {
        try (Result result = tarn.query(sql)) {
            return result.stream().map(row -> row.getString(0)).toList();
        }
    }

    private static String figure(String sql) {
        return String.format(Locale.ROOT, "%,d", Long.valueOf(column(sql).get(0)));
    }

    private static String status() {
        return find(VIEW + ".status").getText();
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private static List<String> texts(String selector) {
        List<?> found = (List<?>) browser.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector);
        return found.stream().map(String::valueOf).toList();
    }

    private static void await(BooleanSupplier condition) {
        for (Instant deadline = Instant.now().plusSeconds(30);
                !condition.getAsBoolean();
                LockSupport.parkNanos(50_000_000)) {
            assertThat(Instant.now()).as(() -> find("body").getText()).isBefore(deadline);
        }
    }

    private static void photograph(String name) throws IOException {
        Path directory = Files.createDirectories(ROOT.resolve("samples/explorer/target/screenshots"));
        Files.write(directory.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
    }
}
