ROUTES = {
    "start.share_late": lambda: 40 / 70,
    "start.conclusion": lambda: "b" if 40 / 70 > 20 / 80 > 0 else "c",
}
