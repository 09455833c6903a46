fpmkit_pytest(outputs)
