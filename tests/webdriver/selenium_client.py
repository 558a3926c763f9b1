"""Uses Berth through Selenium's own client, as a suite would. Usage: selenium_client.py BERTH_URL TOKEN"""

import sys
import tempfile
from pathlib import Path

from harness import serve_pages
from selenium import webdriver
from selenium.common.exceptions import InvalidSessionIdException, UnexpectedAlertPresentException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support import expected_conditions
from selenium.webdriver.support.relative_locator import locate_with
from selenium.webdriver.support.ui import Select, WebDriverWait


def raised(kind, action):
    try:
        action()
    except kind as error:
        return error
    raise AssertionError(f"There was no {kind.__name__}.")


def main(url, token):
    site = serve_pages()
    driver = webdriver.Remote(url.replace("//", f"//berth:{token}@"), options=webdriver.ChromeOptions())
    wait = WebDriverWait(driver, 60)

    def by_id(name):
        return driver.find_element(By.ID, name)

    driver.get(f"{site}/form.html")
    assert (by_id("name").is_displayed(), by_id("unseen").is_displayed()) == (True, False)
    assert by_id("link").get_attribute("href") == f"{site}/result.html?by=link"
    assert driver.find_element(locate_with(By.TAG_NAME, "button").to_right_of(by_id("button"))) == by_id(
        "dead"
    )
    assert by_id("closed").shadow_root.find_element(By.CSS_SELECTOR, "button").text == "Closed"
    assert (by_id("name").aria_role, by_id("empty").accessible_name) == ("textbox", "Empty")

    by_id("confirm").click()
    assert raised(UnexpectedAlertPresentException, lambda: driver.title).alert_text == "Sure?"
    by_id("prompt").click()
    prompt = wait.until(expected_conditions.alert_is_present())
    prompt.send_keys("Ada")
    prompt.accept()
    assert driver.execute_script("return answer") == "Ada"

    with tempfile.TemporaryDirectory() as folder:
        note = Path(folder, "Grüße.txt")
        note.write_text("Hello")
        by_id("file").send_keys(str(note))
    read = "const [file] = arguments[0].files; file.text().then((text) => arguments[1]([file.name, text]))"
    assert driver.execute_async_script(read, by_id("file")) == ["Grüße.txt", "Hello"]

    driver.execute_script("console.error('Out of tea')")
    levels = [
        it["level"] for it in driver.execute("getLog", {"type": "browser"})["value"] if "tea" in it["message"]
    ]
    assert levels == ["SEVERE"] and driver.execute("getAvailableLogTypes")["value"] == ["browser"]
    assert not any("tea" in it["message"] for it in driver.execute("getLog", {"type": "browser"})["value"])

    ActionChains(driver, 0).double_click(by_id("name")).key_down(Keys.SHIFT).send_keys("b").key_up(
        Keys.SHIFT
    ).perform()
    Select(by_id("single")).select_by_visible_text("Two")
    by_id("name").send_keys("ob", Keys.ENTER)
    assert "name=Bob&" in driver.current_url and "s=2" in driver.current_url, driver.current_url

    driver.get(f"{site}/frames.html")
    driver.switch_to.frame("far")
    by_id("form").submit()
    wait.until(expected_conditions.text_to_be_present_in_element((By.ID, "heading"), "Result"))
    driver.switch_to.new_window("tab")
    assert (len(driver.window_handles), driver.current_url) == (2, "about:blank")
    assert driver.get_screenshot_as_png().startswith(b"\x89PNG") and driver.print_page().startswith("JVBER")
    driver.execute("quit")
    raised(InvalidSessionIdException, lambda: driver.title)


if __name__ == "__main__":
    main(*sys.argv[1:])
