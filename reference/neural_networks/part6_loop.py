import torch
from torch import nn
from torch.nn import functional as F
from torch.utils.data import DataLoader, TensorDataset

from autograder.authoring import training


@training(
    points=5,
    de="""Training mit Mini-Batches

    Trainieren Sie das übergebene `model`, ausgehend von seinen Gewichten, `epochs` Epochen lang. Es gibt Logits
    zurück, kann Dropout und Batch-Normalisierung enthalten und in jedem der beiden Modi ankommen. `y` und `y_val`
    enthalten int64-Labels. In jeder Epoche:

    1. Mischen Sie die Zeilen von `X` und `y` auf beliebige Weise neu und zerlegen Sie sie in Batches mit
       `batch_size` Zeilen. Der letzte Batch enthält den Rest und wird ebenfalls verwendet.
    2. Lassen Sie das Modell je Batch einmal im Trainingsmodus laufen und machen Sie ein Update auf der mittleren
       Kreuzentropie des Batches. Verwenden Sie für den ganzen Lauf einen Adam-Optimierer, bis auf die Lernrate mit
       PyTorchs Voreinstellungen.
    3. Messen Sie dann im Auswertungsmodus die mittlere Kreuzentropie über alle Zeilen von `X_val` und `y_val`.
       Trainieren Sie nie auf ihnen.

    Die Lernrate ist in den ersten beiden Epochen `lr` und wird nach jeder zweiten Epoche halbiert. Geben Sie ein
    Paar von Listen mit einer Zahl je Epoche zurück: die Trainings- und die Validierungsverluste. Der
    Trainingsverlust einer Epoche ist das Mittel über alle Zeilen von `X` des Verlusts, den jede in ihrem Batch vor
    dessen Update hatte.
    """,
)
def train_classifier(model, X, y, X_val, y_val, lr, batch_size, epochs):
    """Training with mini-batches

    Train the given `model`, from the weights that it has, for `epochs` epochs. It returns logits, may hold dropout and
    batch normalisation, and may arrive in either mode. `y` and `y_val` hold int64 labels. In each epoch:

    1. Shuffle the rows of `X` and `y` afresh, in any way you like, and cut them into batches of `batch_size` rows. The
       last batch holds what is left, and is used too.
    2. For each batch, run the model once in training mode, and make one update on the batch's mean cross-entropy.
       Use one Adam optimiser for the whole run, with PyTorch's defaults apart from the rate.
    3. Then measure the mean cross-entropy over all rows of `X_val` and `y_val`, in evaluation mode. Never train on
       them.

    The rate is `lr` in the first two epochs, and is halved after every second epoch. Return a pair of lists with one
    number for each epoch: the training losses and the validation losses. An epoch's training loss is the mean over all
    rows of `X` of the loss that each had in its batch, before that batch's update.
    """
    loader = DataLoader(TensorDataset(X, y), batch_size, shuffle=True)
    optimiser = torch.optim.Adam(model.parameters(), lr=lr)
    scheduler = torch.optim.lr_scheduler.StepLR(optimiser, step_size=2, gamma=0.5)
    training_losses, validation_losses = [], []
    for _ in range(epochs):
        model.train()
        total = 0
        for inputs, labels in loader:
            optimiser.zero_grad()
            loss = F.cross_entropy(model(inputs), labels)
            loss.backward()
            optimiser.step()
            total += loss.item() * len(inputs)
        scheduler.step()
        model.eval()
        training_losses.append(total / len(X))
        validation_losses.append(F.cross_entropy(model(X_val), y_val).item())
    return training_losses, validation_losses


def labelled(rng, rows, classes):
    y = rng.integers(classes, size=rows)
    return rng.normal(size=(rows, 4)) + y[:, None] * [1, -1, 0.5, 0], y


@train_classifier.cases("short and long runs", "kurze und lange Läufe")
def _(rng):
    dropping = nn.Sequential(nn.Linear(4, 5), nn.Tanh(), nn.Dropout(0.3), nn.Linear(5, 2))
    yield dropping.eval(), *labelled(rng, 42, 2), *labelled(rng, 19, 2), 0.02, 16, 2
    # Batch normalisation cancels a bias before it, and Adam would blow that gradient's rounding errors up.
    layers = nn.Linear(4, 6, bias=False), nn.BatchNorm1d(6), nn.Tanh(), nn.Dropout(0.2), nn.Linear(6, 3)
    yield nn.Sequential(*layers), *labelled(rng, 43, 3), *labelled(rng, 17, 3), 0.03, 12, 5


@train_classifier.alternative
def by_permutation(model, X, y, X_val, y_val, lr, batch_size, epochs):
    optimiser = torch.optim.Adam(model.parameters())
    history = [], []
    for epoch in range(epochs):
        optimiser.param_groups[0]["lr"] = lr / 2 ** (epoch // 2)
        losses = []
        for rows in torch.randperm(len(X)).split(batch_size):
            losses.append(F.cross_entropy(model.train()(X[rows]), y[rows], reduction="none"))
            losses[-1].mean().backward()
            optimiser.step()
            model.zero_grad()
        with torch.no_grad():
            history[0].append(torch.cat(losses).mean())
            history[1].append(F.cross_entropy(model.eval()(X_val), y_val))
    return history


@train_classifier.mistake(
    en="You return the validation losses first. The training losses come first.",
    de="Sie geben zuerst die Validierungsverluste zurück. Die Trainingsverluste kommen zuerst.",
    credit=0.8,
)
def lists_swapped(model, X, y, X_val, y_val, lr, batch_size, epochs):
    return train_classifier(model, X, y, X_val, y_val, lr, batch_size, epochs)[::-1]


train_classifier.equivalent_mutant(
    "F.cross_entropy(model(X_val), y_val).item()",
    "F.cross_entropy(model(X_val), y_val)",
    reason="A tensor of one number counts as that number.",
)
